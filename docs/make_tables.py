"""Rewrites the tables of the manual from the vocabulary and the limits: python docs/make_tables.py"""

import inspect
import re
from importlib.metadata import entry_points
from pathlib import Path

from referee.language import limits
from referee.vocabulary import ALWAYS, CORE, Vocabulary
from referee.vocabulary.functions.classes import Class
from referee.vocabulary.functions.formula import FORMULAS, Formula

PAGES = [Path(__file__).with_name(name) for name in ("claim-language.md", "functions.md")]
_PLAIN_KINDS = ("scalar", "value", "anything")


def _table(*rows: tuple[str, ...]) -> str:
    cells = [rows[0], ("---",) * len(rows[0]), *rows[1:]]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in cells)


def _header(name: str, names: tuple[str, ...], kinds: tuple[str, ...]) -> str:
    parameters = (n if k in _PLAIN_KINDS else f"{n}: {k}" for n, k in zip(names, kinds, strict=True))
    return f"`{name}({', '.join(parameters)})`" if names else f"`{name}`"


def _functions(vocabulary: Vocabulary) -> str:
    rows = [
        (
            "`block(rows)`"
            if word.name == "block"
            else _header(word.name, word.parameter_names, word.parameters),
            word.doc,
            "" if word.requires in ("", ALWAYS) else f"`{word.requires}`",
        )
        for word in vocabulary.functions.values()
        if vocabulary is CORE or word.vocabulary is not CORE
    ]
    return _table(("function", "meaning", "has a value only if"), *rows)


def _domains(vocabulary: Vocabulary) -> str:
    own = [
        domain
        for domain in vocabulary.domains.values()
        if vocabulary is CORE or domain.vocabulary is not CORE
    ]
    named = [domain for domain in own if domain.name[0].isalpha() and not isinstance(domain, Class)]
    named = [domain for domain in named if domain.name != "one of"]
    rows = [(_header(d.name, d.parameter_names, ("scalar",) * len(d.parameters)), d.doc) for d in named]
    return _table(("domain", "members"), *rows) if rows else ""


def _formulas() -> str:
    def usage(formula: Formula) -> str:
        return f"`{formula.name}({', '.join(name for name in formula.parameter_names[1:] if name != 'k')})`"

    return _table(
        ("formula", "gives", "which is"),
        *(
            (usage(f), "a " + f.space.replace("interval", "function on an interval"), f.doc)
            for f in FORMULAS.values()
        ),
    )


def _limits() -> str:
    described = re.findall(r'^(MAX_\w+) = .*\n"""(.*)"""', inspect.getsource(limits), re.MULTILINE)
    return _table(("at most", "of"), *((f"{getattr(limits, name):,}", text) for name, text in described))


def current(page: str) -> str:
    tables = {
        "domains": _domains(CORE),
        "functions": _functions(CORE),
        "binders": _table(("word", "example"), *((f"`{w.spelling}`", w.doc) for w in CORE.binders.values())),
        "limits": _limits(),
        "formulas": _formulas(),
    }
    for entry in entry_points(group="referee.words"):
        words = entry.load().WORDS
        tables[entry.name] = "\n".join(filter(None, [_domains(words), _functions(words)]))
    return re.sub(
        r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page.read_text(encoding="utf-8")), encoding="utf-8")
