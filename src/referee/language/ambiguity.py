"""Refuses text that the grammar reads in one way and a mathematician may mean in another.

Only what a person typed is read like this. An echo or a proof's step already has its one meaning.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.language import reach, spelling, whole
from referee.language.errors import Ambiguous, Place
from referee.language.reader import Scope
from referee.language.sizes import constant
from referee.language.syntax import Let, Syntax
from referee.language.terms import Call, Expr, Name


@dataclass(frozen=True)
class CarefulScope(Scope):
    spellings: Mapping[str, str] = field(default_factory=dict)
    """How each index around this place was written, since the tree may rename it."""
    _over_variables: list[tuple[str, Call, Place | None]] = field(default_factory=list)
    """The binders whose index has the name of one of the claim's variables."""
    _vetted: set[object] = field(default_factory=set)
    _definitions: tuple[str, ...] = ()
    """The audit's own definitions that this place lies within."""
    _reach: Mapping[str, tuple[Expr, ...]] | None = field(default_factory=dict)
    """Values that each index around this place takes. None where a condition may keep it from being read."""

    def binding(self, written: str, index: Name) -> Scope:
        bound = super().binding(written, index)
        assert isinstance(bound, CarefulScope)
        return replace(bound, spellings={**self.spellings, index.name: written})

    def running(self, written: str, *ends: Expr) -> Scope:
        if self._reach is None:
            return self
        if len(ends) == 2 and (constant(self.lexicon.operators["-"](*ends)) or 0) > 0:
            return replace(self, _reach=None)  # The range is empty.
        # A range that changes with an outer index may be empty at an end of that one's.
        used = {self.spellings.get(name, name) for end in ends for name in end.free}
        return replace(self, _reach={k: x for k, x in self._reach.items() if k not in used} | {written: ends})

    def _node(self, syntax: Syntax, depth: int) -> Expr:
        if self._reach is not None and reach.is_conditional(syntax, self.abbreviations):
            return replace(self, _reach=None)._node(syntax, depth)
        node = super()._node(syntax, depth)
        if self._reach is not None and syntax.form == "index":
            indices = {k: (self.inner[k], ends) for k, ends in self._reach.items() if self._is_index(k)}
            reach.vet(syntax, node, indices, self.lexicon.operators["-"])
        spelling.vet(syntax, node, self._has, self._is_index)
        if syntax.form == "call" and isinstance(node, Call) and node.word.name == syntax.text:
            self._vet_own(syntax.text, node.args)
        return node

    def _is_index(self, name: str) -> bool:
        return isinstance(index := self.inner.get(name), Name) and self.spellings.get(index.name) == name

    def _expanded(self, name: str, args: tuple[Expr, ...], depth: int) -> Expr | None:
        expansion = super()._expanded(name, args, depth)
        used = _names_in(expansion).difference(*map(_names_in, args)) if expansion and self.inner else set()
        for hidden in sorted(used & self.inner.keys() & self.variables.keys()):
            if self.inner[hidden] != self.variables[hidden] and not self._is_index(hidden):
                raise Ambiguous(
                    f"`{name}` uses the variable `{hidden}`, which is also a parameter here",
                    f"Make `{hidden}` an argument of `{name}`, or give the parameter another name.",
                )
        return expansion

    def _name(self, name: str, depth: int) -> Expr:
        node = super()._name(name, depth)
        if name in self.sequences and name not in self.inner:
            for hidden in sorted(node.free & self.inner.keys() & self.variables.keys()):
                if self.inner[hidden] != self.variables[hidden]:
                    raise Ambiguous(
                        f"`{name}` uses the variable `{hidden}`, which is also an index or a parameter here",
                        f"`{name}` does not change with it, so rename that `{hidden}`.",
                    )
        return node

    def _vet_own(self, name: str, args: Sequence[Expr]) -> None:
        """An audit's own definition was typed by a person too."""
        key = name, *(arg.free for arg in args)
        if (own := self.lexicon.own.get(name)) and key not in self._vetted and name not in self._definitions:
            self._vetted.add(key)
            inner = dict(zip(own.parameters, args, strict=False))
            taken = self.taken.union(*(arg.free for arg in args))
            scope = replace(
                self, variables={}, abbreviations=(), sequences={}, inner=inner, taken=taken, _expansions={}
            )
            try:
                replace(scope, _definitions=(*self._definitions, name)).read(own.body)
            except Ambiguous as error:
                error.context.append(f"in the definition of `{name}`")
                raise

    def _bound(self, name: str, parts: tuple[Syntax, ...], depth: int) -> Expr:
        scope: Scope = self
        for written in (written for written in parts[1:] if written.parts):
            is_whole = written.form == "tuple" and name not in ("integral", "limit", "matrix")
            run = [self._read(end, depth) for end in written.parts[1:] if is_whole]
            scope = scope.running(written.parts[0].text, *run)
        bound = Scope._bound(scope, name, parts, depth)
        # An integral over an interval that may be empty is one of two cases.
        node = bound.args[0] if bound.head == "if" else bound
        assert isinstance(node, Call)
        for k, written in enumerate(parts[1:]):
            self._vet_index(node, node.indices[k], written)
            if written.form == "tuple":
                ends = node.ends[0].args if node.ends[0].head == "domain" else node.args[1 + 2 * k :]
                whole.vet_index(node, parts[0], written, ends, self.variables.get(written.parts[0].text))
        return bound

    def _derivative(self, word: str, parts: tuple[Syntax, ...], depth: int) -> Expr:
        node = super()._derivative(word, parts, depth)
        assert isinstance(node, Call)
        self._vet_index(node, node.indices[0], written := parts[1])
        at = node.args[1]
        is_order = (
            word == "diff" and at.known("integer") and (constant(at) is None or (constant(at) or 0) >= 1)
        )
        if written.form == "tuple" and is_order and (x := written.parts[0].text) in self.variables:
            raise Ambiguous(
                f"this is the derivative at {x} = {written.parts[1]}, but may be meant for one of that order",
                f"Write `diff(diff(e, {x}), {x})` for a second derivative. For the derivative at a point, "
                f"use a name that is no variable, as in `diff(u^3, (u, {written.parts[1]}))`.",
                written.place,
            )
        return node

    def _vet_index(self, node: Call, index: Name, written: Syntax) -> None:
        name, body = (written.parts[0] if written.parts else written).text, node.body
        if name in self.variables and name not in self.inner:
            self._over_variables.append((name, node, written.place))
        # In `E(f, t) = integral(f, (t, 0, 1))`, the argument for t is meant to name the index.
        given = None if self._is_index(name) else self.inner.get(name)
        if isinstance(given, Name) and given.name in _names_in(body) - {index.name}:
            raise Ambiguous(
                f"the index `{name}` hides the parameter of that name, so `{given.name}` stays constant",
                f"Write the `{node.word.spelling}` out, or give the index another name.",
                written.place,
            )
        # The body's own mentions of the name are the index, so any other came in through an argument.
        for other in _names_in(body) - {each.name for each in node.indices}:
            # An index that is in use may share its name with an outer one, or a matrix's with a position.
            is_apart = index.name in body.free and (other in self.spellings or node.head == "matrix")
            if self.spellings.get(other, other) == name and not is_apart:
                word = node.word.spelling
                raise Ambiguous(
                    f"an argument uses `{name}`, which the abbreviation's `{word}` also binds",
                    f"If the argument varies with that `{name}`, write the `{word}` out with the argument "
                    "inside it. If not, give the index in the abbreviation another name.",
                    written.place,
                )

    def vet_declaration(self, let: Let, domain: Expr, uses: Sequence[Expr]) -> None:
        """`uses` are all the trees of the claim."""
        while domain.indices:
            domain = domain.body
        for name in let.names:
            self._vet_own(let.domain, (*domain.args, Name(name, domain.type.of[0])))
            if let.domain == "..":
                whole.vet_variable(name, let, domain.args, uses)

    def vet_dependence(self, hypotheses: Sequence[Expr], conclusion: Expr) -> None:
        """A binder holds every other variable constant, even one that a hypothesis makes a function of it."""
        premises = [*hypotheses, *(node.args[0] for node in conclusion.walk() if node.head == "implies")]
        assumed = {node for premise in premises for node in premise.walk()}
        equations = [node for node in assumed if node.head == "=="]
        for x, binder, place in self._over_variables:
            body, index = binder.body, binder.indices[0]
            others = {name for name in _names_in(body) if name != x and name in self.variables}
            is_derivative, is_constant = binder.head == "diff", index.name not in body.free
            tied = _tied_to(
                x, equations, implicitly=is_constant or not index.known("integer"), inversely=is_constant
            )
            if is_derivative and is_constant and binder in assumed:
                tied |= others  # A differential equation.
            if found := sorted(tied & others):
                word, y = binder.word.spelling, found[0]
                raise Ambiguous(
                    f"`{word}` holds `{y}` constant, but a hypothesis ties it to `{x}`",
                    f"If it varies with `{x}`, take it out of `let` and define it in `where`, as in "
                    f"`{y} = {x}^2`. If it is constant, give the index a name that is no variable"
                    + (f", as in `diff(u*{y}, (u, {x}))`." if is_derivative else "."),
                    place,
                )


def _names_in(node: Expr) -> set[str]:
    """The free names, less those that stand only in a shape."""
    return {part.name for part in node.walk() if isinstance(part, Name)} & node.free


def _tied_to(x: str, equations: Sequence[Expr], *, implicitly: bool, inversely: bool) -> set[str]:
    """The variables that the equations make functions of x.

    `y == x^2` always does, `x^2 + y^2 == 1` does `implicitly`, and `x == y^2` does `inversely`.
    """
    tied, count = {x}, 0
    while count < len(tied):
        count = len(tied)
        for equation in (each for each in equations if tied & _names_in(each)):
            lone = {side.name for side in equation.args if isinstance(side, Name)}
            tied |= lone
            # An equation in a derivative says where that is taken, as at a stationary point.
            is_curve = all(part.head != "diff" for part in equation.walk())
            if is_curve and (inversely if x in lone else implicitly):
                symbols = (part for part in equation.walk() if isinstance(part, Name))
                tied |= {part.name for part in symbols if not part.known("integer")} & equation.free
    return tied - {x}
