"""The domains with finitely many members, over which a sum may run."""

from dataclasses import dataclass
from functools import cache
from itertools import permutations
from math import factorial

import numpy as np

from referee.arithmetic import Array, NoValue, OutOfReach, System, Value
from referee.arithmetic.system import as_matrix
from referee.language import ClaimError, Expr, Lambda, Name, Type
from referee.language.limits import MAX_ENTRIES
from referee.language.terms import COMPLEX, INTEGER, NATURAL, ONE, REAL, fresh_name
from referee.vocabulary import facts
from referee.vocabulary.domain import Domain, Form, domain_of
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS


@dataclass(frozen=True)
class Listing:
    """The members are the values of `member` as `index` runs from `first` to `last`, where `is_new`."""

    index: Name
    first: Expr
    last: Expr
    member: Expr
    is_new: Expr | None = None

    def of(self, function: Lambda) -> Expr:
        return function.body.substitute({function.parameter.name: self.member})


def listing(domain: Expr, avoiding: frozenset[str] = frozenset()) -> Listing | None:
    """None if the domain is not known to be finite."""
    word, args = domain_of(domain), domain.args
    k = Name(fresh_name("k", avoiding | domain.free), INTEGER)
    match word.name if word.vocabulary is CORE else "", args:
        case "..", (first, last) if not any(map(is_infinity, args)):
            rounded = (CORE.functions[name](end) for name, end in (("ceil", first), ("floor", last)))
            ends = (end if end.known("integer") else whole for end, whole in zip(args, rounded, strict=True))
            return Listing(k, next(ends), next(ends), k)
        case "one of", (v,):
            is_new = word.read("all(v[j] != v[k], j in 1..k - 1)", args, k=k)
            return Listing(k, ONE, v.rows, word.read("v[k]", args, k=k), is_new)
        case "eigvals", (a,):
            values = CORE.functions["eigenvalues"](a) if a.known("hermitian") else _IN_SOME_ORDER(a)
            return Listing(k, ONE, a.rows, CORE.operators["entry"](values, k, ONE))
        case "permutation", (n,):
            return Listing(k, ONE, CORE.functions["factorial"](n), _PERMUTATION(n, k))
    return None


class _Set(Domain):
    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        if args[0].head != "list":
            return super().membership(value, args)
        cases = [CORE.operators["=="](value, member) for member in args[0].args[1:]]
        return CORE.operators["or"](*cases) if cases[1:] else cases[0]


def _of_a_member(v: Expr) -> Type:
    if v.head == "list" and any(map(is_infinity, v.args)):
        raise ClaimError("the members of a set must be finite", "State the case of `oo` on its own.")
    return facts.scalar(v.type.facts)


CORE.domain(
    "one of(v: vector)",
    "A finite set of numbers, written `{-1, 1}`.",
    _of_a_member,
    "any(X == v[k], k in 1..rows(v))",
    Form("any", "v[k]", ("k in 1..rows(v)",)),
    kind=_Set,
)
CORE.domain(
    "eigvals(A: square)",
    "The eigenvalues. A sum takes each as often as it occurs.",
    lambda a: REAL if a.known("hermitian") else COMPLEX,
    "(im(X) == 0 or A != A.H) and det(A - X*eye(rows(A))) == 0",
)
CORE.domain(
    "permutation(n: size)",
    "A column that holds each of 1..n once.",
    lambda n: facts.matrix(n, ONE, NATURAL.facts),
    "all(any(X[i] == j, i in 1..n), j in 1..n)",
    Form(
        "any",
        "matrix(sum(1 if v[j] < v[i] or (v[j] == v[i] and j <= i) else 0, j in 1..n), i in 1..n, k in 1..1)",
        ("v in vector(n)",),
    ),
)

_IN_SOME_ORDER = CORE.operator(
    "listed eigvals(A: square)",
    spelling="eigvals",
    result=lambda a: facts.matrix(a.rows, ONE),
    requires=ALWAYS,
    lazy=lambda frame, call: frame(CORE.functions["eigvals"](*call.args)),
)


@cache
def _permutations(n: int) -> Array:
    if n > 12 or n * factorial(n) > MAX_ENTRIES:
        raise OutOfReach(f"there are too many permutations of {n} things to list")
    return np.array(list(permutations(range(1, n + 1))))[..., None]


def _permutation(system: System, n: Value, k: Value) -> Value:
    table = _permutations(system.shape(n, n)[0])
    if not system.batched:
        if not 1 <= system.integer(k) <= len(table):
            raise NoValue("there are not so many permutations")
        return system.integers(table[system.integer(k) - 1])
    inside = (k >= 1) & (k <= len(table))
    return np.where(as_matrix(inside), table[np.where(inside, k, 1).astype(int) - 1], np.nan)


_PERMUTATION = CORE.operator(
    "nth_permutation(n: size, k: integer)",
    result=lambda n, k: facts.matrix(n, ONE, NATURAL.facts),
    requires="n >= 1 and 1 <= k <= factorial(n)",
    shared=_permutation,
)
