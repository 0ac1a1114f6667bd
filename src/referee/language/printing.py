"""A typed tree back to syntax, which reads back as the same tree."""

from collections.abc import Mapping

from referee.language.sizes import constant
from referee.language.syntax import BINDING, COMPARISONS, Syntax, numeral
from referee.language.terms import APPLICATIONS, Call, Expr, Lambda, Name, Number, parameters_of, spine


def to_syntax(node: Expr, abbreviated: Mapping[Expr, str | Syntax] | None = None) -> Syntax:
    """`node` as it would be written, with what is in `abbreviated` standing for those subtrees."""
    if abbreviated and node in abbreviated:
        return known if isinstance(known := abbreviated[node], Syntax) else Syntax("name", known)
    if isinstance(node, Number):
        return numeral(node.value)
    if isinstance(node, Name):
        return Syntax("name", node.name)
    if isinstance(node, Lambda):
        # The index hides an abbreviation of the same name.
        name, known_terms = node.parameter.name, (abbreviated or {}).items()
        shown = {term: text for term, text in known_terms if name in term.free or not _mentions(text, name)}
        return to_syntax(node.body, shown)
    assert isinstance(node, Call)
    if node.head == "recursion":
        which = int(str(node.args[0]))
        return Syntax("name", parameters_of(node.args[1 + which])[which].name)
    if node.head in APPLICATIONS:
        return _at_indices(node, abbreviated)
    parts = tuple([to_syntax(arg, abbreviated) for arg in node.args])
    if node.head == "domain":
        if node.args and isinstance(function := node.args[0], Lambda) and node.word.name == "minimisers":
            parts = parts[0], _member(Syntax("name", function.parameter.name), parts[1])
        return Syntax("domain", node.word.name, parts)
    return _over_indices(node, parts) if node.indices else _applied(node, parts)


def _mentions(text: str | Syntax, name: str) -> bool:
    if isinstance(text, str):
        return text == name
    return any(part.text == name for part in text.walk())


def _at_indices(node: Call, abbreviated: Mapping[Expr, str | Syntax] | None) -> Syntax:
    function, places = spine(node)
    if isinstance(function, Lambda) and node.unfolded and function not in (abbreviated or ()):
        return to_syntax(node.unfolded, abbreviated)
    name, *parts = (to_syntax(part, abbreviated) for part in (function, *places))
    is_call = isinstance(function, Name) and not function.type.ends
    return Syntax("call", name.text, tuple(parts)) if is_call else Syntax("index", parts=(name, *parts))


def _applied(node: Call, parts: tuple[Syntax, ...]) -> Syntax:
    spelling = node.word.spelling
    match spelling:
        case "":
            return parts[0]
        case _ if spelling in COMPARISONS:
            return Syntax("chain", spelling, parts)
        case _ if spelling in BINDING:
            return Syntax(spelling, parts=parts)
        case "value" if parts[0].form == "name":
            return Syntax("call", parts[0].text, parts[1:])
        case "value":
            return Syntax("value", parts=parts)
        case "attained":
            return _attained(parts[0], int(parts[1].text))
        case "T" | "H":
            return Syntax("attribute", spelling, parts)
        case "entry":
            return Syntax("index", parts=parts[:2] if _is_column_entry(node) else parts)
        case "slice":
            rows, columns = Syntax("slice", parts=parts[1:3]), Syntax("slice", parts=parts[3:])
            return Syntax("index", parts=(parts[0], rows, columns))
        case "list" | "block":
            width = int(parts[0].text)
            lines = (Syntax("list", parts=parts[k : k + width]) for k in range(1, len(parts), width))
            table = Syntax("list", parts=tuple(lines))
            return table if spelling == "list" else Syntax("call", spelling, (table,))
    return (
        Syntax("call", spelling, parts)
        if parts
        else Syntax("number" if spelling == "1j" else "name", spelling)
    )


def _is_column_entry(node: Call) -> bool:
    return constant(node.args[0].columns) == 1 and node.args[2] == Number(1)


def _member(name: Syntax, domain: Syntax) -> Syntax:
    if domain.text == "..":
        return Syntax("tuple", parts=(name, *domain.parts), is_range=True)
    return Syntax("in", parts=(name, domain))


def _attained(bound: Syntax, count: int) -> Syntax:
    """So many of `sup` or `inf`, one inside the other, as one `max` or `min`."""
    spelling, ranges = "max" if bound.text == "sup" else "min", []
    for _ in range(count):
        bound, written = bound.parts
        ranges.append(written)
    if count == 1 and written.is_range and bound.form == "if":
        # With no condition, this would read back as the plain extreme of a range.
        bound, ranges[0] = bound.parts[0], Syntax("such that", parts=(written, bound.parts[1]))
    return Syntax("call", spelling, (bound, *ranges))


def _over_indices(node: Call, parts: tuple[Syntax, ...]) -> Syntax:
    body, *ends = parts
    names = [Syntax("name", index.name) for index in node.indices]
    if node.head in ("diff", "gradient") and ends == names:
        return Syntax("call", node.word.spelling, (body, *names))
    if ends[0].form == "domain":
        return Syntax("call", node.word.spelling, (body, _member(names[0], ends[0])))
    if node.head == "limit":
        side = constant(node.args[2])
        ends[1:] = [Syntax("string", '"+"' if side == 1 else '"-"')] if side else []
    each = len(ends) // len(names)
    ranges = (Syntax("tuple", parts=(name, *ends[k * each : (k + 1) * each])) for k, name in enumerate(names))
    return Syntax("call", node.word.spelling, (body, *ranges))
