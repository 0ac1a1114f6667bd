"""A function of a real variable, continued from a segment to a box of the complex plane around it."""

import operator
from functools import reduce

from flint import acb, arb, ctx

from referee.arithmetic import NoValue, OutOfReach, Truth, Undecided, Value, scalars
from referee.arithmetic.scalars import ZERO, Exact, enclosed
from referee.language import Call, Expr, Name, Type
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.derivatives import derivative_of, in_other_words, no_rule, partials_of
from referee.vocabulary.word import ALWAYS, word_of


def continued(frame: Frame, node: Expr, name: str, segment: arb, box: acb) -> acb:
    """Encloses, on `box`, a holomorphic function that is `node` on `segment`. Else raises `Undecided`."""
    mirrored = acb(box.real, arb(0, box.imag.abs_upper()))
    line = frame.bind({name: enclosed(acb(segment))})
    ball: acb = _Continuation(line, name, enclosed(mirrored))(node).ball
    return ball


def is_regular(frame: Frame, node: Expr, name: str, point: arb) -> bool:
    """Whether `node` is shown to be analytic around a real point."""
    radius = arb(0, (abs(point).max(arb(1)) * arb(2) ** (-ctx.prec * 3 // 4)).upper())
    try:
        return continued(frame, node, name, point + radius, acb(point + radius, radius)).is_finite()
    except OutOfReach:
        raise
    except (NoValue, Undecided):
        return False


class _Continuation:
    """No fact of a type holds off the real line, so none is used. `line` picks the branch of each case.

    The box is its own mirror image. So a ball's conjugate encloses conj(f(conj(z))), which continues conj(f).
    """

    def __init__(self, line: Frame, name: str, box: scalars.Scalar) -> None:
        self.line, self.name, self.box = line, name, box
        self._done: dict[Expr, Value] = {}

    def __call__(self, node: Expr) -> Value:
        if self.name not in node.free:
            return self.line(node)
        if not isinstance(node, Call):
            return self.box
        if node not in self._done:
            self._done[node] = self._continued(node, *node.operands)
        return self._done[node]

    def _continued(self, node: Call, x: Expr, *others: Expr) -> Value:
        line, word = self.line, word_of(node)
        match node.head:
            case "if":
                return self(x if line(others[0]).decided() else others[1])
            case "as_real":
                line(node)
                return self(x)
            case "abs" if line(x).is_real:
                return -self(x) if scalars.less(line(x), ZERO).decided() else self(x)
            case "floor" | "sign" if line(x).is_real:
                if isinstance(line(node), Exact):
                    return line(node)
                raise Undecided("a function may jump")
            case "conj" | "H" | "list" | "block":
                return word.apply(line.system, [self(arg) for arg in node.args])
            case "diff":
                if line(derivative_of(node).condition) is Truth.TRUE:
                    return self(derivative_of(node).tree)
                raise Undecided("a function may not be differentiable")
            case "sum" | "prod" if not any(self.name in end.free or is_infinity(end) for end in others):
                return self._over_index(node)
        partials = partials_of(node, self.name)
        if partials and all(rule.holomorphic for rule in partials.values()) and not word.lazy:
            args = [self(arg) for arg in node.args]
            if all(self._holds(rule.holomorphic, node, args) for rule in partials.values()):
                return word.apply(line.system, args)
            raise Undecided("a function may not be holomorphic")
        if other := in_other_words(node):
            return self(other)
        raise no_rule(node)

    def _holds(self, condition: str, node: Call, args: list[Value]) -> bool:
        if condition == ALWAYS:
            return True
        word = word_of(node)
        bare = tuple(Name(name, Type("scalar")) for name in word.parameter_names)
        frame = Frame(self.line.system, dict(zip(word.parameter_names, args, strict=True)))
        return frame(word.read(condition, bare)) is Truth.TRUE

    def _over_index(self, node: Call) -> Value:
        first, last = (self.line.system.integer(self.line(end)) for end in node.args[1:])
        if first > last:
            return self.line(node)
        lines = (self.line.bind({node.indices[0].name: scalars.exact(k)}) for k in range(first, last + 1))
        terms = (_Continuation(line, self.name, self.box)(node.body) for line in lines)
        multiply = self.line.system.matmul if node.is_matrix else operator.mul
        return reduce(operator.add if node.head == "sum" else multiply, terms)
