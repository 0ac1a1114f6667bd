"""What to write instead. A remedy never changes the mathematics, so a look-alike name is none."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from referee.language.syntax import Syntax

_IMPLICATION = "Write `implies(p, q)`, or put p in `assume`."
_EQUIVALENCE = "Write `iff(p, q)`."
_TWO_CLASSES = "Join classes as in `f in convex(d) and smooth(d, L)`."
_INNER_PRODUCT = "Write `dot(x, y)` for an inner product."
_NORMS = "The 2-norm is `norm(A)`, the Frobenius norm `fro(A)` and the nuclear norm `nuc(A)`."
SIGNS = {
    "|": f"Write `abs(x)` for |x|, and `or` between statements. {_NORMS}",
    "‖": _NORMS,
    "\\": "LaTeX is not read. Write `a/b`, `sqrt(x)`, `<=` and `alpha` without a backslash.",
    "$": "LaTeX is not read. Leave out the dollar signs.",
    "{": "Group with round brackets: `x^(n + 1)`.",
    "!": "Write `factorial(n)` for n!, and `not` before a statement.",
    "%": "Write `mod(a, b)` for a remainder, and `5/100` for 5%.",
    "&": "Write `and`.",
    **dict.fromkeys("'′’⊤", "Write `A.T` for a transpose, and `diff(e, x)` for a derivative."),
    "#": "Put a comment in `note`.",
    "∀": "Declare the variable in `let`, or write `all(p, j in 1..m)`.",
    "∃": "Write `any(p, x in real)`.",
    "→": "Write `limit(e, (x, 0))`, or `implies(p, q)`.",
    "√": "Write `sqrt(x)`.",
    "∇": "Write `grad(f, x)`.",
    "∑": "Write `sum(x^k, k in 0..n)`.",
    "†": "Write `A.H` for the adjoint, or `pinv(A)` for the pseudo-inverse.",
    "∫": "Write `integral(exp(-t), (t, 0, 1))`.",
    "∏": "Write `prod(x + k, k in 1..n)`.",
    "⌊": "Write `floor(x)`.",
    "⌈": "Write `ceil(x)`.",
    "⟨": _INNER_PRODUCT,
    "±": "State each sign as a claim of its own.",
    "≈": "State a bound, as in `abs(a - b) <= 1e-6`.",
    **dict.fromkeys("∣∥", f"Write `abs(x)` for |x|. {_NORMS}"),
    **dict.fromkeys("⇒⟹", _IMPLICATION),
    **dict.fromkeys("⇔⟺", _EQUIVALENCE),
    **dict.fromkeys("≺≻", "Write `is_pd(B - A)` for the strict Loewner order."),
    "⊙": "Write `hadamard(A, B)`.",
    "⊗": "Write `kron(A, B)`.",
    ";": "Write a matrix as a list of rows, `[[1, 2], [3, 4]]`, and `and` between statements.",
}
_PHRASES = {
    r"<[=-]+>": _EQUIVALENCE,
    r"(?:==|--?)>|\bimplies\b(?!\()": _IMPLICATION,
    r"=>": "Write `implies(p, q)` or put p in `assume` for an implication, and `>=` for an inequality.",
    r"\^\s*[*∗]": "Write `A.H` for an adjoint, `conj(z)` for a conjugate, or a name such as `x_star`.",
    r"<>": "Write `!=`.",
    r"<(?=[^<>=]+,[^<>=]+>)": _INNER_PRODUCT,
    r"\.\s*\*": "Write `hadamard(A, B)` for an entrywise product.",
    r"\.\s*[/^]": "Entry by entry, write as in `matrix(A[i, j]^2, i in 1..m, j in 1..n)`.",
    r"\bfor\b": "A rule holds at every index, with no `for`. A sum is written `sum(a[k], k in 1..n)`.",
    r"(?<=\))(?:,| and \w+ in)\s*(?:\w+_)?(?:convex|smooth|lipschitz|map)\(": _TWO_CLASSES,
    r"(?<=grad\(\w\))\(": "Write `grad(f, x)`.",
    r"\bin\b|∈": "A domain goes in `let`. Elsewhere write inequalities, as in `0 < x < 1`.",
    r"//": "Write `floor(a/b)`.",
}
"""Signs of other notations that are made of our own characters."""

_NAMES = {
    "e": "`exp(1)` for the constant",
    "i": "`1j` for the imaginary unit",
    "I": "`eye(m)` for the identity, or `1j` for the imaginary unit",
    "T": "`A.T` for a transpose",
    "H": "`A.H` for an adjoint",
    **dict.fromkeys(("inf", "infinity", "infty"), "`oo` for infinity"),
}
_SYNONYMS = {
    "ln": "log", "trace": "tr", "determinant": "det", "inverse": "inv", "ceiling": "ceil", "sgn": "sign",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh",
    "arctanh": "atanh", "lgamma": "loggamma", "gammaln": "loggamma", "conjugate": "conj", "imag": "im",
    "svdvals": "singular_values", "identity": "eye", "product": "prod", "integrate": "integral",
    "lim": "limit", "forall": "all", "exists": "any", "comb": "binomial", "choose": "binomial",
    "gradient": "grad", "project": "proj", "Sigma": "sum", "Pi": "prod",
}  # fmt: skip
_FORMULAS = {
    "log(2)": "log({0})/log({1})",
    "log2(1)": "log({0})/log(2)",
    "log10(1)": "log({0})/log(10)",
    "log1p(1)": "log(1 + {0})",
    "expm1(1)": "exp({0}) - 1",
    "exp2(1)": "2^{0}",
    "pow(2)": "{0}^{1}",
    "sec(1)": "1/cos({0})",
    "csc(1)": "1/sin({0})",
    "sech(1)": "1/cosh({0})",
    "coth(1)": "1/tanh({0})",
    "logdet(1)": "log(det({0}))",
    "transpose(1)": "{0}.T",
    "adjoint(1)": "{0}.H",
}
"""By a function's name and its number of arguments."""
_EXPLAINED = {
    "lambda_max(1)": "Write `eig_max({0})` for the largest eigenvalue of a symmetric or Hermitian matrix.",
    "lambda_min(1)": "Write `eig_min({0})` for the least eigenvalue of a symmetric or Hermitian matrix.",
    "inner(2)": "Write `dot({0}, {1})` for vectors, and `tr({0}.H*{1})` for matrices.",
    **{
        f"{name}(1)": f"For a vector's entries, write as in `{name}(abs(v[k]), k in 1..rows(v))`."
        for name in ("max", "min")
    },
}

DOMAIN_AS_A_VALUE = (
    "It is a domain, which stands after `in`. A set to project on is declared in `convex_set(d)`."
)
_DOMAIN_EXAMPLES = "Write `1..n` for integers, `(0, 1]` for an interval, `real` or `matrix(m, n)`."
_NAME = r"[^\W\d]\w*"
_SIZE = r"([^\W_x]+|x)"
_DOMAINS = {
    r"R": "`{} in real`",
    r"C": "`{} in complex`",
    r"Z|int": "`{} in integer`",
    r"N|naturals?": "`{0} in 1..`, or `{0} in 0..` to include 0",
    r"R[_^]?(\+\+|>0)|positive(reals?)?": "`{} in (0, oo)`",
    r"R[_^]?(>=|≥)0|nonnegative(reals?)?": "`{} in [0, oo)`",
    r"R[_^]?\+": "`{0} in (0, oo)`, or `{0} in [0, oo)` to include 0",
    rf"R\^{_SIZE}[x×*]{_SIZE}": "`{} in matrix({}, {})`",
    rf"C\^{_SIZE}[x×*]{_SIZE}": "`{} in complex matrix({}, {})`",
    rf"R\^{_SIZE}": "`{} in vector({})`",
    rf"C\^{_SIZE}": "`{} in complex vector({})`",
    r"spd(\w+)": "`{} in pd({})`",
    r"(?:minimizers|[Aa]rgmin)(\w+)": "`{} in minimisers({})`",
    r"stronglyconvex.*": "`{} in strongly_convex(d, mu)`",
}
"""As papers write them, less spaces, brackets and fonts."""


def for_phrase(text: str, position: int) -> str:
    """For a sign of another notation at which the reading of `text` stopped."""
    for pattern, remedy in _PHRASES.items():
        if any(found.start() <= position < found.end() for found in re.finditer(pattern, text)):
            return remedy
    return ""


def for_name(name: str, declared: Iterable[str]) -> str:
    if name in _NAMES:
        return f"Declare it in `let`, or write {_NAMES[name]}."
    if (found := re.fullmatch(r"(.+)_(\w+)", name)) and found[2] in (declared := set(declared)):
        return f"For an entry, declare `{found[1]}` as a vector and write `{found[1]}[{found[2]}]`."
    if set(name) <= (declared := set(declared)):
        return f"Declare it in `let`, or write `{'*'.join(name)}` for the product."
    domain = "1.." if name in ("n", "m", "k", "N") else "real"
    return for_slip(name, declared) or f"Declare it in `let` before it is used, as in `{name} in {domain}`."


def for_call(call: Syntax) -> str:
    """For a function of the literature that our words can say."""
    name, arguments, place = call.text, call.parts, call.place
    around = place.text[: place.start].rstrip()[-1:] + place.text[place.end :].lstrip()[:1] if place else ""
    brackets = "({})" if set(around) & set("-*/^") else "{}"
    key = f"{name.lower().replace('lambdam', 'lambda_m')}({len(arguments)})"
    remedy = f"Write `{brackets.format(_FORMULAS[key])}`." if key in _FORMULAS else _EXPLAINED.get(key, "")
    # An argument that has brackets to itself needs no more.
    remedy = re.sub(r"(?<=\()\{(\d)\}(?=\))", r"{bare[\1]}", remedy)
    return remedy.format(*(argument.as_operand() for argument in arguments), bare=arguments)


def for_function(name: str, known: Iterable[str]) -> str:
    if synonym := _SYNONYMS.get(name, _SYNONYMS.get(name.lower())):
        return f"Write `{synonym}`."
    return for_slip(name, known) or "If other functions can say it, define it in `where`."


def for_slip(written: str, known: Iterable[str]) -> str:
    """Only a slip of the fingers is mended, as `besselk` is no misspelling of `besselj`.

    >>> for_slip("Sqtr", ["sqrt"]), for_slip("sqr", ["sqrt"])
    ('Did you mean `sqrt`?', '')
    """
    typed = written.lower().replace("_", "")
    meant = [name for name in known if typed in _slips(name.lower().replace("_", ""))]
    return f"Did you mean `{meant[0]}`?" if len(meant) == 1 else ""


def _slips(name: str) -> set[str]:
    """The name in the singular or plural, or with an inner letter swapped, dropped or doubled."""
    slips = {name, f"{name}s", name.removesuffix("s")}
    for k in range(1, len(name) - 1) if len(name) > 3 and name.replace(" ", "").isalpha() else ():
        before, letter, after = name[:k], name[k], name[k + 1 :]
        slips |= {before + after[0] + letter + after[1:], before + after, before + 2 * letter + after}
    return slips


def for_declaration(line: str) -> str:
    """For a line of `let` that is a condition, or whose domain is written as in a paper."""
    line = re.sub(r"(?<=[ℝℂRC])(?=[ⁿᵐᵈᵏᵖ⁰¹²³⁴⁵⁶⁷⁸⁹])", "^", line).replace("≤", "<=").replace("≥", ">=")
    line = unicodedata.normalize("NFKC", line).replace(r"\times", "×").strip()
    if start := re.fullmatch(r"(\w+)\[(\d+)\] in (.*)", line):
        name, index = start[1] + start[2], f"{start[1]}[{start[2]}]"
        return f"Declare `{name} in {start[3]}`, and put `{index} = {name}` in `where`."
    if declared := re.fullmatch(r"(.+?)\s*(?:\bin\b|∈)(.*)", line):
        domain = re.sub(r"\\mathbb|[\s(){}$]", "", declared[2])
        for pattern, spelling in _DOMAINS.items():
            if found := re.fullmatch(pattern, domain):
                return f"Write {spelling.format(declared[1], *found.groups())}."
        return _DOMAIN_EXAMPLES if re.search(r"[{:]|,\s*\.\.|^\s*[\[(][^,]*\.\.", declared[2]) else ""
    if re.fullmatch(rf"{_NAME}\s*=[^=<>].*", line):
        return f"Put `{line}` in `where`."
    return _for_bounds(line) if re.search(r"[<>≠]|[=!]=", line) else ""


def for_domain(line: str, domain: str, known: Iterable[str]) -> str:
    return for_declaration(line) or for_slip(domain, known) or _DOMAIN_EXAMPLES


def _for_bounds(line: str) -> str:
    general = "Declare the variables, as in `x in real`, and put each inequality in `assume`."
    parts = [part.strip() for part in re.split(r"(<=|>=|<|>)", line)]
    if all(sign[0] == ">" for sign in parts[1::2]):
        parts = [part.replace(">", "<") for part in reversed(parts)]
    names = rf"{_NAME}(\s*,\s*{_NAME})*"
    if len(parts) == 3:
        is_last = re.fullmatch(names, parts[2]) and (">" in line or not re.fullmatch(names, parts[0]))
        parts = [*parts, "<", "oo"] if is_last else ["-oo", "<", *parts]
    with suppress(ValueError):
        low, above, variables, below, high = parts
        if re.fullmatch(names, variables) and ">" not in above + below and "," not in low + high:
            interval = f"{'[' if '=' in above else '('}{low}, {high}{']' if '=' in below else ')'}"
            return (
                f"Write `{variables} in {interval}` for real numbers. "
                f"Or declare a domain such as `{variables} in integer`, and put the bounds in `assume`."
            )
    return general


def for_index(name: str) -> str:
    return (
        f"Only a word such as `sum` or `all` binds a name, as in `all({name} > 0, {name} in 1..n)`. "
        f"That it lies in a convex set K is `proj(K, {name}) == {name}`."
    )
