"""Dask as the place where claims run. Each of its threads drives a killable worker, as a local run does."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from referee.audit.case import Case
from referee.audit.release import RELEASE
from referee.language import ClaimError

_CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Callable[[Case], "Future[Case]"]]:
    try:
        from distributed import Client
    except ImportError:
        raise ClaimError("`--cluster` needs Dask", "Install referee with its extra `cluster`.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClaimError(f"there is no Dask scheduler at {address}: {error}") from None

    def pursue_there(release: str, case: bytes) -> "Case":
        """Being local, it travels whole. A Dask worker dies of a task that names code which it lacks."""
        try:
            from referee.audit.case import pursue
            from referee.audit.release import require_release
        except ImportError as error:
            raise RuntimeError(f"a worker of the cluster does not have referee {release}: {error}") from None
        require_release(release)
        return pursue(pickle.loads(case))

    with client:
        remote = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        yield lambda case: remote.submit(pursue_there, RELEASE, pickle.dumps(case))
