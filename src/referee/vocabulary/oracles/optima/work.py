"""Lets a search count the work of the exact methods, which it could not foresee. It changes no result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_payer = ContextVar[Callable[[float], None] | None]("payer", default=None)


@contextmanager
def charged_to(payer: Callable[[float], None]) -> Iterator[None]:
    token = _payer.set(payer)
    try:
        yield
    finally:
        _payer.reset(token)


def charge(seconds: float) -> None:
    if payer := _payer.get():
        payer(seconds)
