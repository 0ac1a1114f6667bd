"""Imports run one way. The order is that of docs/architecture.md."""

import ast
from pathlib import Path

import pytest

import referee

PACKAGE = Path(referee.__file__).parent
BELOW = {
    "language": set(),
    "arithmetic": {"language"},
    "vocabulary": {"arithmetic"},
    "kernel": {"vocabulary"},
    "oracles": {"kernel"},
    "library": {"kernel"},
    "check": {"oracles", "library"},
    "solvers": set(),
    "prove": {"check", "solvers"},
    "search": {"check", "solvers"},
    "audit": {"prove", "search"},
    "runner": {"audit"},
    "lrnn": {"vocabulary"},
    "tcn": {"vocabulary"},
    "report": {"runner", "lrnn", "tcn"},
    "cli": {"report"},
}


def reach(layer):
    return {layer}.union(*map(reach, BELOW[layer]))


def imports(path):
    """Each absolute import, as a dotted name, wherever it stands in the file."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def circles(root):
    """The sets of modules that import each other, be it inside a function or only for types."""
    paths = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts): path for path in root.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    direct = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)} & paths.keys()
        for module, path in paths.items()
    }

    def reached(module):
        found = list(direct[module])
        for other in found:
            found += direct[other].difference(found)
        return set(found)

    below = {module: reached(module) for module in paths}
    return {frozenset(other for other in below[m] if m in below[other]) for m in paths if m in below[m]}


def test_no_module_lies_on_an_import_circle():
    assert circles(PACKAGE) == set()


def test_a_circle_is_found_wherever_its_imports_stand(tmp_path):
    files = {
        "a": "import p.b",
        "b": "def f():\n from p import c",
        "c": "if 0:\n from p.a import x",
        "d": "import p.a",
    }
    (tmp_path / "p").mkdir()
    for name, text in files.items():
        (tmp_path / "p" / f"{name}.py").write_text(text)
    assert circles(tmp_path / "p") == {frozenset({"p.a", "p.b", "p.c"})}


def test_each_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(BELOW)


@pytest.mark.parametrize("layer", BELOW)
def test_a_package_imports_only_those_below_it(layer):
    allowed = reach(layer) | ({"", *referee.__all__} if layer == "cli" else set())
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in (PACKAGE / layer).rglob("*.py")
        for name in imports(path)
        if f"{name}.".startswith("referee.") and f"{name}.".split(".")[1] not in allowed
    ]
    assert upward == []


@pytest.mark.parametrize("folder", ["proofs", "numerics", "properties"])
def test_the_papers_audit_imports_only_public_names(folder):
    allowed = {"lrnn", "tcn", *referee.__all__}
    private = [
        f"{path.name} imports {name}"
        for path in (Path(__file__).parents[1] / folder).rglob("*.py")
        for name in imports(path)
        if name.startswith("referee.") and name.split(".")[1] not in allowed
    ]
    assert private == []
