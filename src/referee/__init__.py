"""Check the mathematics of papers: prove claims, or refute them with certified counterexamples.

>>> import referee
>>> referee.claim("x^2 >= x", let="x in real").check().verdict
<Verdict.REFUTED: 'refuted'>
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from referee.api import Audit as Audit
    from referee.api import Claim as Claim
    from referee.api import claim as claim
    from referee.api import load as load
    from referee.api import run as run
    from referee.audit.diff import diff as diff
    from referee.audit.folder import numerics as numerics
    from referee.audit.folder import proof as proof
    from referee.audit.own_words import Vocabulary as Vocabulary
    from referee.audit.result import Point as Point
    from referee.audit.result import Result as Result
    from referee.audit.result import Results as Results
    from referee.audit.result import Verdict as Verdict
    from referee.language import ClaimError as ClaimError
    from referee.prove import Derivation as Derivation
    from referee.prove import automatically as automatically
    from referee.runner.verify import verify as verify
    from referee.vocabulary import Form as Form

# Each name is imported when it is first used, so that the command line starts at once.
_NAMES = {
    "api": ("Audit", "Claim", "claim", "load", "run"),
    "audit.diff": ("diff",),
    "audit.folder": ("numerics", "proof"),
    "audit.own_words": ("Vocabulary",),
    "audit.result": ("Point", "Result", "Results", "Verdict"),
    "language": ("ClaimError",),
    "prove": ("Derivation", "automatically"),
    "runner.verify": ("verify",),
    "vocabulary": ("Form",),
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(f"referee.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
