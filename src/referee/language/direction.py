"""Whether sequences that read one another run forwards or backwards, and that they run in no circle."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from operator import itemgetter

from referee.language.errors import ClaimError
from referee.language.sizes import constant
from referee.language.terms import Lambda, Name, Signature


def is_backward(rules: Mapping[str, Lambda], minus: Signature) -> bool | None:
    """Whether each chain of reads that returns to a sequence returns to a later term, if any does."""
    steps = {
        ((name, read), lead) for name, rule in rules.items() for read, lead in _leads(rule, rules, minus)
    }
    chains: set[tuple[tuple[str, ...], Fraction]] = {*steps}
    returns: list[Fraction] = []
    for _ in rules:
        for path, lead in sorted(chains):
            if path[0] == path[-1] and not lead:
                raise circle(path[:-1], "A term may read only earlier terms of its own sequence.")
            returns += [lead] * (path[0] == path[-1])
        # One path for each pair of ends and each lead keeps this from growing with the number of paths.
        longer = {
            (path[0], other, lead + more): (*path, other)
            for path, lead in sorted(chains)
            for (name, other), more in sorted(steps)
            if path[0] != path[-1] == name
        }
        chains = {(path, lead) for (_, _, lead), path in longer.items()}
    if returns and min(returns) < 0 < max(returns):
        raise circle(sorted(rules), "A rule reads either earlier terms or later ones, and not both.")
    return max(returns) > 0 if returns else None


def _leads(rule: Lambda, names: Container[str], minus: Signature) -> Iterator[tuple[str, Fraction]]:
    """Each sequence that a rule reads at a fixed distance from its index, or from there on in a sum."""
    for node in rule.body.walk():
        if node.head == "apply" and isinstance(read := node.args[0], Name) and read.name in names:
            lead = constant(minus(node.args[1], rule.parameter))
            yield from [] if lead is None else [(read.name, lead)]
        elif node.head in ("sum", "prod", "max_over", "min_over"):
            for end in (end for end in node.ends if rule.parameter.name in end.free):
                with suppress(ClaimError):
                    yield from filter(
                        itemgetter(1), _leads(Lambda(rule.parameter, node.at(end)), names, minus)
                    )


def circle(names: Sequence[str], remedy: str) -> ClaimError:
    path = ", which needs ".join(f"`{name}`" for name in (*names[1:], names[0]))
    return ClaimError(f"the definitions run in a circle: `{names[0]}` needs {path}", remedy)
