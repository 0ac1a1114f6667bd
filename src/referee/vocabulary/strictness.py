"""Which parts of a tree are sure to be evaluated, and which are sure to have a value.

A call has no value where an argument has none. Whatever puts another tree in its place must keep that.
"""

from collections.abc import Collection, Iterator

from referee.language import Call, Expr

ALWAYS = "0 == 0"
"""What a word `requires` when it has a value at all arguments."""


def has_a_value(node: Expr, given: Collection[Expr] = ()) -> bool:
    """Whether it plainly has a finite one wherever the `given` parts do."""
    if not isinstance(node, Call) or node in given:
        return True
    is_total = (
        getattr(node.word, "requires", "") == ALWAYS and node.head not in ("oo", "apply") and not node.indices
    )
    is_total |= node.head == "^" and {"nonnegative", "integer"} <= node.args[1].type.facts
    return is_total and all(has_a_value(arg, given) for arg in dict.fromkeys(node.args))


def always_evaluated(node: Expr) -> Iterator[Expr]:
    """Each part, outermost first, that no branch, short cut or empty range can pass over."""
    seen, pending = {node}, [node]
    while pending:
        yield (node := pending.pop())
        args = node.args
        if node.head in ("and", "or", "implies", "if"):
            args = (args[node.head == "if"],)
        elif node.head == "recursion":
            args = ()
        elif node.indices:
            bound = {index.name for index in node.indices}
            inside = always_evaluated(node.body) if node.head == "matrix" else ()
            yield from (part for part in inside if part.free.isdisjoint(bound))
            args = args[1:]
        pending += (fresh := [arg for arg in dict.fromkeys(args) if arg not in seen])
        seen.update(fresh)


def loses_a_condition(call: Call) -> bool:
    """Whether the word's definition may have a value where the call has none."""
    if getattr(call.word, "requires", "") not in ("", ALWAYS):
        return True
    doubtful = [arg for arg in call.args if not has_a_value(arg)]
    if not doubtful or call.unfolded is None:
        return False
    evaluated = set(always_evaluated(call.unfolded))
    return not all(has_a_value(arg, evaluated) for arg in doubtful)
