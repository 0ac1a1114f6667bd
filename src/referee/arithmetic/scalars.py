"""Numbers that decide: exact while they can be, and a ball that encloses the true value after that.

A ball remembers how it was made, so that a tie can be settled by exact algebra. No ball is NaN or infinite:
where FLINT would give one, `Undecided` is raised.
"""

from fractions import Fraction
from typing import Any

from flint import acb, arb, ctx, fmpq

from referee.arithmetic import closed_forms
from referee.arithmetic.closed_forms import ClosedForm
from referee.arithmetic.truth import NoValue, Truth, Undecided

_EXACT_BITS_PER_BIT = 128
_LONGEST_RECIPE = 60
_NOUGHT = fmpq(0)

Recipe = tuple[Any, ...]
"""An operation's name, then its arguments."""


def exact_bits() -> int:
    """Past this size a rational becomes a ball, so the cost of exactness rises with the precision."""
    return _EXACT_BITS_PER_BIT * ctx.prec


class Scalar:
    __slots__ = ()

    @property
    def ball(self) -> acb:
        raise NotImplementedError

    @property
    def is_real(self) -> bool:
        """Whether the imaginary part is exactly zero, as opposed to possibly so."""
        raise NotImplementedError

    @property
    def real(self) -> "Scalar":
        return self if self.is_real else enclosed(acb(self.ball.real), "re", self)

    @property
    def imag(self) -> "Scalar":
        return ZERO if self.is_real else enclosed(acb(self.ball.imag), "im", self)

    def conjugate(self) -> "Scalar":
        return self if self.is_real else enclosed(self.ball.conjugate(), "conj", self)

    def __neg__(self) -> "Scalar":
        return enclosed(-self.ball, "*", MINUS_ONE, self)

    def __add__(self, other: "Scalar") -> "Scalar":
        if isinstance(other, Infinite):
            return other + self
        if other is ZERO or self is ZERO:
            return self if other is ZERO else other
        return enclosed(self.ball + other.ball, "+", self, other)

    def __sub__(self, other: "Scalar") -> "Scalar":
        return self + -other

    def __mul__(self, other: "Scalar") -> "Scalar":
        if isinstance(other, Infinite):
            return other * self
        if other is ONE or self is ONE:
            return self if other is ONE else other
        return enclosed(self.ball * other.ball, "*", self, other)

    def __truediv__(self, other: "Scalar") -> "Scalar":
        return self * other.reciprocal()

    def reciprocal(self) -> "Scalar":
        if is_zero(self).decided():
            raise NoValue("division by zero")
        return enclosed(1 / self.ball, "1/", self)

    def __abs__(self) -> "Scalar":
        if self.is_real and (self.ball.real > 0 or self.ball.real < 0):
            return self if self.ball.real > 0 else -self
        return enclosed(acb(abs(self.ball)), "abs", self)


class Exact(Scalar):
    """A complex number with rational parts."""

    __slots__ = ("im", "re")

    def __init__(self, re: fmpq, im: fmpq = _NOUGHT) -> None:
        self.re, self.im = re, im

    def __repr__(self) -> str:
        return f"Exact({self.re}, {self.im})"

    @property
    def ball(self) -> acb:
        return acb(arb(self.re), arb(self.im)) if self.im else acb(arb(self.re))

    @property
    def is_real(self) -> bool:
        return not self.im

    @property
    def is_integer(self) -> bool:
        return not self.im and self.re.q == 1

    @property
    def bits(self) -> int:
        return int(max(self.re.height_bits(), self.im.height_bits()))

    @property
    def real(self) -> "Exact":
        return Exact(self.re)

    @property
    def imag(self) -> "Exact":
        return Exact(self.im)

    def conjugate(self) -> "Exact":
        return Exact(self.re, -self.im) if self.im else self

    def __neg__(self) -> "Exact":
        return Exact(-self.re, -self.im)

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Exact):
            return super().__add__(other)
        return rational(self.re + other.re, self.im + other.im if other.im else self.im)

    def __mul__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Exact):
            return super().__mul__(other)
        if not (self.im or other.im):
            return rational(self.re * other.re)
        return rational(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)

    def reciprocal(self) -> Scalar:
        if not (self.re or self.im):
            raise NoValue("division by zero")
        norm = self.re * self.re + self.im * self.im
        return rational(self.re / norm, -self.im / norm)

    def __abs__(self) -> Scalar:
        return sqrt(Exact(self.re * self.re + self.im * self.im)) if self.im else Exact(abs(self.re))


class Ball(Scalar):
    """An enclosure. `recipe` is empty when the value's origin is too long to follow."""

    __slots__ = ("_ball", "forms", "length", "recipe")

    def __init__(self, ball: acb, recipe: Recipe, length: int) -> None:
        self._ball, self.recipe, self.length = ball, recipe, length
        self.forms: dict[bool, ClosedForm | None] = {}

    def __repr__(self) -> str:
        return f"Ball({self._ball})"

    @property
    def ball(self) -> acb:
        return self._ball

    @property
    def is_real(self) -> bool:
        return self._ball.imag.is_zero()

    def narrowed(self, ball: acb) -> Scalar:
        """The same number in another ball that is known to hold it."""
        return enclosed(ball, *self.recipe)


class Infinite(Scalar):
    """`oo` or `-oo`, on the extended real line."""

    __slots__ = ("sign",)

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __repr__(self) -> str:
        return "oo" if self.sign > 0 else "-oo"

    @property
    def ball(self) -> acb:
        raise NoValue("oo stands where a finite number is needed")

    @property
    def is_real(self) -> bool:
        return True

    def __neg__(self) -> Scalar:
        return Infinite(-self.sign)

    def __abs__(self) -> Scalar:
        return INFINITY

    def __add__(self, other: Scalar) -> Scalar:
        if isinstance(other, Infinite) and other.sign != self.sign:
            raise NoValue("oo - oo")
        as_real(other)
        return self

    def __mul__(self, other: Scalar) -> Scalar:
        if is_zero(other).decided():
            raise NoValue("0 * oo")
        return -self if less(as_real(other), ZERO).decided() else self

    def reciprocal(self) -> Scalar:
        return ZERO


ZERO, ONE, MINUS_ONE, HALF = Exact(fmpq(0)), Exact(fmpq(1)), Exact(fmpq(-1)), Exact(fmpq(1, 2))
UNIT = Exact(fmpq(0), fmpq(1))
INFINITY = Infinite(1)


def exact(value: Fraction | int) -> Exact:
    if value in (0, 1):
        return ONE if value else ZERO
    return Exact(fmpq(value.numerator, value.denominator))


def rational(re: fmpq, im: fmpq = _NOUGHT) -> Scalar:
    limit = exact_bits()
    if re.height_bits() > limit or (im and im.height_bits() > limit):
        return Ball(Exact(re, im).ball, (), 0)
    return Exact(re, im)


def enclosed(ball: acb, *recipe: Any) -> Scalar:
    """The number that `recipe` makes and `ball` holds."""
    if not ball.is_finite():
        raise Undecided("a ball is unbounded")
    if ball.is_exact() and all(abs(part.man_exp()[1]) < exact_bits() for part in (ball.real, ball.imag)):
        return Exact(ball.real.fmpq(), ball.imag.fmpq())
    length = 1
    for arg in recipe:
        if isinstance(arg, Ball):
            if not arg.recipe or arg.length >= _LONGEST_RECIPE:
                return Ball(ball, (), 0)
            length = max(length, arg.length + 1)
    return Ball(ball, recipe, length)


def is_zero(value: Scalar) -> Truth:
    if isinstance(value, Exact):
        return Truth.of(not (value.re or value.im))
    if isinstance(value, Infinite) or not value.ball.contains(acb(0)):
        return Truth.FALSE
    try:
        return Truth.TRUE if _closed_form(value).is_zero() else Truth.UNKNOWN
    except closed_forms.TooComplicated:
        return Truth.UNKNOWN


def _closed_form(value: Scalar, mirrored: bool = False) -> ClosedForm:
    """The closed form of the value, or of its conjugate if `mirrored` is set."""
    if isinstance(value, Exact):
        parts = (value.re, -value.im if mirrored else value.im)
        return closed_forms.gaussian(*(Fraction(int(part.p), int(part.q)) for part in parts))
    if not (isinstance(value, Ball) and value.recipe):
        raise closed_forms.TooComplicated
    mirrored = mirrored and not value.is_real
    if mirrored not in value.forms:
        value.forms[mirrored] = None  # Stays if the form is too complicated.
        value.forms[mirrored] = _from_recipe(value, mirrored)
    if (form := value.forms[mirrored]) is None:
        raise closed_forms.TooComplicated
    return form


def _from_recipe(value: Ball, mirrored: bool) -> ClosedForm:
    name, *args = value.recipe
    if name == "conj":
        return _closed_form(args[0], not mirrored)
    if name in closed_forms.OF_BOTH_IMAGES:
        return closed_forms.apply(name, _closed_form(args[0]), _closed_form(args[0], mirrored=True))
    if mirrored and name not in closed_forms.SYMMETRIC:
        return closed_forms.apply("conj", _closed_form(value))
    return closed_forms.apply(name, *(_closed_form(arg, mirrored) for arg in args))


def equal(a: Scalar, b: Scalar) -> Truth:
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return Truth.of(_infinite_sign(a) == _infinite_sign(b))
    if isinstance(a, Exact) and isinstance(b, Exact):
        return Truth.of(a.re == b.re and a.im == b.im)
    return Truth.TRUE if a is b else is_zero(a - b)


def less(a: Scalar, b: Scalar) -> Truth:
    """The truth of a < b, for numbers that are known to be real."""
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return Truth.of(_infinite_sign(a) < _infinite_sign(b))
    if isinstance(a, Exact) and isinstance(b, Exact):
        return Truth.of(a.re < b.re)
    # FLINT's comparisons mean "certainly", so the two tests are not each other's negation.
    if a.ball.real < b.ball.real:
        return Truth.TRUE
    if a.ball.real >= b.ball.real or equal(a, b) is Truth.TRUE:
        return Truth.FALSE
    return Truth.UNKNOWN


def _infinite_sign(value: Scalar) -> int:
    return value.sign if isinstance(value, Infinite) else 0


def as_real(value: Scalar) -> Scalar:
    if not is_zero(value.imag).decided():
        raise NoValue("a number that must be real is not")
    return value.real


def finite(value: Scalar) -> Scalar:
    _ = value.ball  # Refuses oo.
    return value


def nearest_integer(value: Scalar) -> Exact:
    """The only integer that a real `value` could equal, if its ball is narrow."""
    middle = value.ball.real.mid()
    if not (value.ball.real.rad() < 0.25 and abs(middle.man_exp()[1]) < exact_bits()):
        raise Undecided("a ball is too wide to place among the integers")
    return Exact(fmpq((middle.fmpq() + HALF.re).floor()))


def is_integer(value: Scalar) -> Truth:
    if isinstance(value, Exact):
        return Truth.of(value.is_integer)
    if isinstance(value, Infinite) or not value.ball.contains_integer():
        return Truth.FALSE
    try:
        return equal(value, nearest_integer(value))
    except Undecided:
        return Truth.UNKNOWN


def as_integer(value: Scalar) -> Exact:
    if not is_integer(value).decided():
        raise NoValue("a number that must be an integer is not")
    return value if isinstance(value, Exact) else nearest_integer(value)


def sqrt(value: Scalar) -> Scalar:
    if isinstance(value, Exact) and value.is_real:
        size = abs(value.re)
        root = fmpq(size.p.isqrt(), size.q.isqrt())
        if root * root == size:
            return Exact(root) if value.re >= 0 else Exact(_NOUGHT, root)
    if isinstance(value, Infinite) and value.sign > 0:
        return value
    return enclosed(value.ball.sqrt(), "sqrt", value)
