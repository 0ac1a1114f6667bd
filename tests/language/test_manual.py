"""The manual of the claim language is current, and its examples are read."""

import re
import runpy
import tomllib
from pathlib import Path

from referee.vocabulary import CORE

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "claim-language.md").read_text(encoding="utf-8")


def test_the_tables_are_current():
    script = runpy.run_path(str(DOCS / "make_tables.py"))
    for page in (path.read_text(encoding="utf-8") for path in script["PAGES"]):
        assert script["current"](page) == page, "run `python docs/make_tables.py`"


def test_the_first_example_is_a_claim(claim):
    file = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    [table] = file["claim"]
    stated = claim(
        table["states"], *table["let"], assume=table["assume"], where=file["where"] + table["where"]
    )
    assert [variable.name for variable in stated.variables] == ["m", "A", "B"]


def test_the_example_of_each_binder_uses_it(claim):
    for word in CORE.binders.values():
        example = re.match("`(.*?)`", word.doc)[1]
        states = example if word.name in ("all", "any", "bounded") else f"{example} == {example}"
        stated = claim(states, "m, n in 1..", "x in real", "v in vector(n)")
        assert word.name in {node.head for node in stated.conclusion.walk()}
