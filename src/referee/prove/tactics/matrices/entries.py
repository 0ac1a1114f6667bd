"""Matrices of fixed sizes are written out, which leaves a statement about their entries."""

from collections.abc import Callable
from functools import reduce
from itertools import product

from referee.kernel.connectives import both, conclusion_of, conjuncts, operator
from referee.kernel.formula import YES
from referee.kernel.normal import Normaliser
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import primitive, shifted, unguarded
from referee.prove.tactics.generalising import in_numbers
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.matrices.algebra import adjoint, gram_of
from referee.prove.tactics.terms import (
    constant,
    distance,
    equal,
    givens,
    known_facts,
    parts,
    rewritten,
    written,
)
from referee.vocabulary import CORE

Table = list[list[Expr]]

_LARGEST, _HIGHEST_POWER = 4, 8


def _size(side: Expr) -> int:
    value = constant(side)
    return int(value) if value is not None and value <= _LARGEST else 0


def _is_small(statement: Expr) -> bool:
    """Whether it has a matrix that is more than 1 x 1, and each of them has a fixed size."""
    sizes = [_size(side) for node in statement.walk() if node.is_matrix for side in node.type.shape]
    return all(sizes) and max(sizes, default=0) > 1


def _tabulated(matrix: Expr, entry: Callable[[int, int], Expr]) -> Table:
    return [[entry(i, j) for j in range(_size(matrix.columns))] for i in range(_size(matrix.rows))]


def _entry(matrix: Expr, i: int, j: int) -> Expr:
    return operator("entry", matrix, Number(i + 1), Number(j + 1))


def _literal(table: Table) -> Expr:
    return operator("list", Number(len(table[0])), *(entry for line in table for entry in line))


def _apply(head: str, *args: Expr) -> Expr:
    """With no idle 0 or 1."""
    match head, args:
        case "*", _ if ZERO in args:
            return ZERO
        case "*", (a, b) if ONE in args:
            return b if a == ONE else a
        case "+" | "-", (a, b) if b == ZERO:
            return a
        case "+" | "-", (a, b) if a == ZERO:
            return b if head == "+" else _apply("negate", b)
    node = operator(head, *args)
    return node if node.free or (value := constant(node)) is None else Number(value)


def _inner(row: list[Expr], column: list[Expr]) -> Expr:
    terms = (_apply("*", a, b) for a, b in zip(row, column, strict=True))
    return reduce(lambda a, b: _apply("+", a, b), terms)


def _cofactor(table: Table, i: int, j: int) -> Expr:
    minor = _determinant([line[:j] + line[j + 1 :] for line in table[:i] + table[i + 1 :]])
    return _apply("negate", minor) if (i + j) % 2 else minor


def _determinant(table: Table) -> Expr:
    return _inner(table[0], [_cofactor(table, 0, j) for j in range(len(table))]) if table else ONE


def _as_product(matrix: Expr) -> Expr:
    """A small power is the product of its halves."""
    if matrix.head != "matrix_power" or constant(matrix.args[1]) not in range(_HIGHEST_POWER + 1):
        return matrix
    base, k = matrix.args[0], int(constant(matrix.args[1]) or 0)
    halves = (written("A^k", A=base, k=Number(part)) for part in (k // 2, k - k // 2))
    return operator("@", *halves) if k > 1 else base if k else written("eye(m)", m=base.rows)


def _conjugate(x: Expr) -> Expr:
    return x if x.known("real") else CORE.functions["conj"](x)


class _Writer:
    """Each method shows that a term is what it gives for it."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self._tables: dict[Expr, Table] = {}
        self._values: dict[Expr, Expr] = {}

    def table(self, matrix: Expr) -> Table:
        if matrix not in self._tables:
            table, hints = self._written(matrix)
            if hints is not None:
                cells = product(range(len(table)), range(len(table[0])))
                stated = both(*(equal(_entry(matrix, i, j), table[i][j]) for i, j in cells))
                self._have(stated, hints)
            self._tables[matrix] = table
        return self._tables[matrix]

    def _have(self, stated: Expr, hints: list[Reference]) -> None:
        """The entries of a table repeat its matrix, and the work is that of the distinct terms."""
        self.goal.budget.spend(1 + len(hints) / 3 + sum(1 for _ in stated.walk()) / 60)
        with self.goal.subgoal(stated) as inner:
            require(inner.derivation.attempt(*hints, effort=0, careful=True))

    def _written(self, matrix: Expr) -> tuple[Table, list[Reference] | None]:
        """Its entries, and the hints that show them, or None if the kernel sees them by itself."""
        goal, head, args = self.goal, matrix.head, matrix.args
        match head:
            case "name":
                is_mirrored = matrix.known("hermitian")
                return _tabulated(
                    matrix,
                    lambda i, j: (
                        _conjugate(_entry(matrix, j, i)) if is_mirrored and i > j else _entry(matrix, i, j)
                    ),
                ), None
            case "eye" | "zeros":
                return _tabulated(matrix, lambda i, j: Number(int(i == j and head == "eye"))), None
            case "+" | "-" | "negate":
                tables = [*map(self.table, args)]
                return _tabulated(matrix, lambda i, j: _apply(head, *(t[i][j] for t in tables))), None
            case "T" | "H":
                flip, table = _conjugate if head == "H" else unguarded, self.table(args[0])
                return _tabulated(matrix, lambda i, j: flip(table[j][i])), None
            case "as_matrix":
                return [[self.value(args[0])]], None
            case "scale":
                c, table = self.value(args[0]), self.table(args[1])
                pairs = ((_entry(args[1], i, j), x) for i, j, x in _cells(table))
                hints = [hint for entry, x in pairs for hint in self._same_product(args[0], entry, c, x)]
                return _tabulated(matrix, lambda i, j: _apply("*", c, table[i][j])), hints or None
            case "list":
                width = _size(args[0])
                table = _tabulated(matrix, lambda i, j: self.value(args[1 + i * width + j]))
                return table, [goal.rule("literal", matrix)]
            case "@":
                return self._product(args[0], args[1])
            case "matrix_power" if constant(args[1]) in range(_HIGHEST_POWER + 1):
                return self.table(_as_product(matrix)), None
            case "matrix_power":
                return self.table(self._by_recurrence(matrix)), []
            case "inv":
                return self._inverse(args[0]), []
            case "as_hermitian":
                self.have_equal(args[0], adjoint(args[0]))
                return self.table(args[0]), []
        return self._by_definition(matrix)

    def _same_product(self, a: Expr, b: Expr, x: Expr, y: Expr) -> list[Reference]:
        equation = equal(operator("*", a, b), operator("*", x, y))
        return [] if Normaliser()(equation) == YES else [self.goal.rule("congruence", equation)]

    def _product(self, a: Expr, b: Expr) -> tuple[Table, list[Reference]]:
        rows, columns = self.table(a), [list(column) for column in zip(*self.table(b), strict=True)]
        hints, padding = [], [ZERO] * _LARGEST
        for (i, row), (j, column) in product(enumerate(rows, 1), enumerate(columns, 1)):
            values = {
                f"{name}{k + 1}": (line + padding)[k]
                for name, line in (("a", row), ("b", column))
                for k in range(_LARGEST)
            }
            hints.append(self.goal.lemma("short-product-entry", A=a, B=b, i=Number(i), j=Number(j), **values))
        return [[_inner(row, column) for column in columns] for row in rows], hints

    def _by_recurrence(self, power: Expr) -> Expr:
        """In a step of an induction, the power before it is known."""
        base, k = power.args
        equations = (fact.args for fact in known_facts(self.goal.context) if fact.head == "==")
        earlier = ((a.args, b) for a, b in equations if a.head == power.head and a.args[0] == base)
        value = required(next((b for (_, j), b in earlier if distance(k, j) == 1), None))
        step = self.goal.lemma("matrix-power-step", A=base, k=shifted(k, -1))
        self.goal.have(equal(power, value := operator("@", value, base)), step)
        return value

    def _inverse(self, matrix: Expr) -> Table:
        table, determinant = self.table(matrix), self.value(written("det(A)", A=matrix))
        adjugate = _literal(_tabulated(matrix, lambda i, j: _cofactor(table, j, i)))
        if not self.goal.holds(nonzero := operator("!=", determinant, ZERO)):
            self.goal.show(nonzero)
        self.have_equal(operator("@", matrix, adjugate), written("c*eye(m)", c=determinant, m=matrix.rows))
        inverse = written("1/c*B", c=determinant, B=adjugate)
        lemma = self.goal.lemma("inverse-by-adjugate", A=matrix, B=adjugate, c=determinant)
        self.goal.have(equal(written("inv(A)", A=matrix), inverse), lemma)
        return self.table(inverse)

    def _by_definition(self, matrix: Expr) -> tuple[Table, list[Reference]]:
        """The words whose entries the library defines by those of their arguments."""
        args, hints = matrix.args, list[Reference]()

        def entry(i: int, j: int) -> Expr:
            place = {"i": Number(i + 1), "j": Number(j + 1)}
            match matrix.head:
                case "ones":
                    hints.append(self.goal.lemma("ones-entry", m=matrix.rows, n=matrix.columns, **place))
                    return ONE
                case "diag":
                    hints.append(self.goal.lemma("diagonal-entry", v=args[0], **place))
                    return self.table(args[0])[i][0] if i == j else ZERO
                case "slice":
                    ends = dict(zip("abcd", args[1:], strict=True))
                    hints.append(self.goal.lemma("slice-entry", A=args[0], **ends, **place))
                    require(_size(args[1]) and _size(args[3]))
                    return self.table(args[0])[_size(args[1]) - 1 + i][_size(args[3]) - 1 + j]
                case "hadamard":
                    hints.append(self.goal.lemma("hadamard-entry", A=args[0], B=args[1], **place))
                    x, y = (self.table(arg)[i][j] for arg in args)
                    hints.extend(self._same_product(_entry(args[0], i, j), _entry(args[1], i, j), x, y))
                    return _apply("*", x, y)
            require(matrix.head == "matrix" and matrix.ends[0] == matrix.ends[2] == ONE)
            formula = f"{', '.join(map(str, matrix.indices))}: {matrix.body}"
            hints.append(
                self.goal.derivation.use("matrix-entry", m=matrix.rows, n=matrix.columns, f=formula, **place)
            )
            return self.value(matrix.at(*place.values()))

        return _tabulated(matrix, entry), hints

    def _entrywise(self, a: Expr, b: Expr) -> Reference:
        return self.goal.lemma("entrywise", A=a, B=b)

    def have_equal(self, a: Expr, b: Expr) -> None:
        """For matrices whose entries are the same once they are multiplied out."""
        self.table(a), self.table(b)
        self.goal.have(equal(a, b), self._entrywise(a, b))

    def value(self, node: Expr) -> Expr:
        """A scalar or a statement, in the entries of variables."""
        return rewritten(node, self._measure)

    def _measure(self, node: Expr) -> Expr | None:
        if node.is_matrix or not any(arg.is_matrix for arg in node.args):
            return None
        if node not in self._values:
            value, hints = self._measured(node)
            same = (
                written("iff(p, q)", p=node, q=value) if node.type.kind == "statement" else equal(node, value)
            )
            if value != node:
                self.goal.have(same, *hints)
            self._values[node] = value
        return self._values[node]

    def _measured(self, node: Expr) -> tuple[Expr, list[Reference]]:
        goal, matrix = self.goal, node.args[0]
        size, plain = _size(matrix.rows), primitive(node)
        if node.head in ("==", "!="):
            a, b = map(self.table, node.args)
            cells = [(i, j, x, b[i][j]) for i, j, x in _cells(a)]
            sides = both(*(equal(_entry(matrix, i, j), _entry(node.args[1], i, j)) for i, j, *_ in cells))
            goal.have(written("iff(p, q)", p=equal(*node.args), q=sides), self._entrywise(*node.args))
            same = both(*(equal(x, y) for *_, x, y in cells if Normaliser()(equal(x, y)) != YES))
            return same if node.head == "==" else operator("not", same), []
        if node.head == "tr":
            whole = _as_product(matrix)
            table, hints = self._product(*whole.args) if whole.head == "@" else (self.table(matrix), [])
            diagonal = [line[k] for k, line in enumerate(table)]
            return _inner(diagonal, [ONE] * size), [*hints[:: size + 1], goal.lemma("short-trace", A=matrix)]
        if node.head == "det" and size > 1:
            table = self.table(matrix)
            self.have_equal(matrix, _literal(table))
            entries = {f"a{i + 1}{j + 1}": x for i, j, x in _cells(table)}
            return _determinant(table), [goal.lemma(f"determinant-of-size-{size}", **entries)]
        if node.head == "is_psd" and size > 1:
            if not matrix.known("hermitian"):
                self.have_equal(matrix, adjoint(matrix))
            lemma = goal.lemma(f"semidefinite-of-size-{size}", A=matrix)
            return self.value(conclusion_of(goal.context.instance(lemma.use)).args[1]), [lemma]
        if gram := gram_of(node):
            return written("sqrt(x)", x=self.value(written("tr(X)", X=gram))), []
        if node.head in ("norm", "sigma_max"):
            square = written("eig_max(X)", X=operator("@", adjoint(matrix), matrix))
            hint = goal.lemma("singular-values-squared", A=matrix, j=ONE)
            goal.have(equal(node, root := written("sqrt(x)", x=square)), hint, effort=1)
            return self.value(root), []
        require(plain.head in ("entry", "as_scalar"))
        i, j = (_size(place) for place in plain.args[1:] or (ONE, ONE))
        if plain.args[0].head == "eigenvalues" and size == 2 and i in (1, 2):
            self.table(plain.args[0].args[0])
            lemma = goal.lemma("eigenvalues-of-size-2", A=plain.args[0].args[0])
            return self.value(conjuncts(conclusion_of(goal.context.instance(lemma.use)))[i - 1].args[1]), [
                lemma
            ]
        return required({(r + 1, c + 1): x for r, c, x in _cells(self.table(plain.args[0]))}.get((i, j))), []


def _cells(table: Table) -> list[tuple[int, int, Expr]]:
    return [(i, j, x) for i, line in enumerate(table) for j, x in enumerate(line)]


def _is_routine(fact: Expr) -> bool:
    """Whether the types of its variables say it, as they do that a matrix is real or symmetric."""
    return fact.head == "==" and len({*map(Normaliser(), fact.args)}) == 1


def by_writing_entries(goal: Goal) -> None:
    """The hypotheses about such matrices are written out too, where that can be done."""
    whole = [node for node in parts(goal.statement) if any(arg.is_matrix for arg in node.args)]
    require(whole and _is_small(goal.statement))
    writer, facts = _Writer(goal), []
    statement = writer.value(goal.statement)
    if Normaliser()(statement) == YES:
        return goal.close()
    for fact in givens(goal.context):
        if _is_small(fact) and not _is_routine(fact) and not any(node.indices for node in fact.walk()):
            facts.append(writer.value(fact))
    in_numbers(goal, statement, facts)
    return goal.close(effort=1)
