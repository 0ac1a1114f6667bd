"""A term as the text of a step: in the proof's own abbreviations, and so that it reads back the same."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from referee.kernel.bound_names import as_written
from referee.kernel.context import Context
from referee.language import ClaimError, Expr, Lambda, Name, Scope
from referee.language.printing import to_syntax
from referee.language.syntax import COMPARISONS
from referee.language.terms import INTEGER
from referee.prove.matching import match, whole

_SHORTEST_CALL = 12
"""In nodes. A shorter term is as plain written out."""


def written(context: Context, term: Expr) -> str:
    if not term.args:
        return str(term)
    nodes, names = list(term.walk()), dict[Expr, str]()
    bound = {node.parameter.name for node in nodes if isinstance(node, Lambda)}
    for name, parameters, meaning in _meanings(context.scope, calls=term.nodes >= _SHORTEST_CALL):
        if name in bound or meaning.free & bound:
            continue
        if not parameters:
            names[meaning] = name
        for node in nodes if parameters and meaning.nodes >= _SHORTEST_CALL else ():
            if (
                node.head == meaning.head
                and node not in names
                and (args := _arguments(meaning, parameters, node))
            ):
                names[node] = f"{name}({', '.join(map(str, args))})"
    # The check that a number is whole is not written, and is put back only where an integer is needed.
    for node in (node for node in nodes if node.head in (*COMPARISONS, "+", "-", "*", "/")):
        names |= {arg: written(context, whole(arg)) for arg in node.args if arg.head == "as_integer"}
    return str(to_syntax(term, names))


def _meanings(scope: Scope, *, calls: bool) -> Iterator[tuple[str, list[Name], Expr]]:
    """Of the abbreviations that can be read at integer arguments."""
    for name, abbreviation in {known.name: known for known in scope.abbreviations}.items():
        if name not in scope.variables and (calls or not abbreviation.parameters):
            holes = {f"hole{k}": Name(f"?{k}", INTEGER) for k in range(len(abbreviation.parameters))}
            with suppress(ClaimError):
                meaning = replace(scope, inner=holes).read(f"{name}({', '.join(holes)})" if holes else name)
                if meaning.args:
                    yield name, list(holes.values()), meaning


def _arguments(meaning: Expr, parameters: list[Name], node: Expr) -> list[Expr]:
    values = match(meaning, node, parameters)
    with suppress(ClaimError):
        if (
            values
            and len(values) == len(parameters)
            and as_written(meaning.substitute(values)) == as_written(node)
        ):
            args = [values[parameter.name] for parameter in parameters]
            return [] if any(part.head == "as_integer" for arg in args for part in arg.walk()) else args
    return []
