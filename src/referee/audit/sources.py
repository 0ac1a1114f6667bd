"""The Python files of an audit folder as they were at one moment, and a package that imports from those.

Python's own importer would read each file when it is first needed, and trusts bytecode of the same second and
size. Either could mix the code from before an edit with the code from after it.
"""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import cache_from_source, spec_from_file_location
from pathlib import Path

from referee.language import ClaimError

Sources = dict[str, bytes]
"""By their paths from the folder's root."""

_PARTS = ("proofs", "numerics")


def is_loaded(name: str) -> bool:
    """Whether a file of this name in `proofs/` or `numerics/` is run."""
    return not name.startswith(("test_", "conftest.", "__", "."))


def read_sources(root: Path) -> Sources:
    """`words.py`, `proofs/`, `numerics/`, and what they import. The root may hold much else.

    Scripts may lie in subfolders named as those of `properties/`. Any other subfolder may hold drafts, and is
    not run. Verdicts trust the words, so the data files that their code names are read too.
    """
    homes = ["", *(path.name for path in (root / "properties").glob("[!.]*/"))]
    paths = (path for part in _PARTS for home in homes for path in (root / part / home).glob("*.py"))
    scripts = [path.relative_to(root).as_posix() for path in paths if is_loaded(path.name)]
    return _reached(root, scripts, with_data=False) | _reached(root, ["words.py"], with_data=True)


def _reached(root: Path, names: list[str], *, with_data: bool) -> Sources:
    sources: Sources = {}
    seen = set(names)
    for name in names:
        try:
            sources[name] = (root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            continue
        except OSError as error:
            raise ClaimError(f"{root / name} cannot be read: {error.strerror}") from None
        if name.endswith(".py"):
            named = _imported(name, sources[name]) | (_quoted(name, sources[name]) if with_data else set())
            names += named - seen
            seen |= named
    return sources


def _quoted(name: str, source: bytes) -> set[str]:
    """The strings that could name a file, beside this one or from the root."""
    files = re.findall(r"""["']/?(\w[-\w/]{0,100}\.\w{1,12})["']""", source.decode(errors="replace"))
    return {f"{home}{file}" for file in files for home in ("", name[: name.rfind("/") + 1])}


@lru_cache(maxsize=1024)
def _imported(name: str, source: bytes) -> frozenset[str]:
    """The files of the folder that the import statements in this one could mean."""
    home = name.split("/")[:-1]
    modules = [home]
    with suppress(SyntaxError, ValueError):  # It is reported when the file is run.
        for node in _statements(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
                # An absolute import finds a neighbour if the root or the file's folder is on `sys.path`.
                for base in [home[: len(home) + 1 - level]] if level else [[], home]:
                    modules += ([*base, *module.split("."), *alias.name.split(".")] for alias in node.names)
    steps = [[part for part in module if part.isidentifier()] for module in modules]
    stems = {"/".join(parts[: k + 1]) for parts in steps for k in range(len(parts))}
    return frozenset(stem + end for stem in stems for end in (".py", "/__init__.py"))


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def forget(root: Path, sources: Sources) -> None:
    """Unload those of these files that were imported by an absolute name, and so by Python's own importer."""
    for name in sources:
        parts = name.removesuffix(".py").removesuffix("/__init__").split("/")
        for module in (".".join(parts), ".".join(parts[1:])):
            if (file := getattr(sys.modules.get(module), "__file__", None)) and Path(
                file
            ).resolve() == root / name:
                del sys.modules[module]
        with suppress(OSError):
            Path(cache_from_source(str(root / name))).unlink()


@contextmanager
def private_imports(package: str, root: Path, sources: Sources) -> Iterator[None]:
    """A file imported by an absolute name would be shared with any folder that has one of that name."""
    before, paths = set(sys.modules), list(sys.path)
    yield
    added = [Path(entry).resolve() for entry in sys.path if sys.path.count(entry) > paths.count(entry)]
    for name in sys.modules.keys() - before:
        file = getattr(sys.modules[name], "__file__", None)
        if (
            not file
            or name.partition(".")[0] == package
            or not (path := Path(file).resolve()).is_relative_to(root)
        ):
            continue
        relative = path.relative_to(root).with_suffix("")
        if f"{relative.as_posix()}.py" in sources:
            del sys.modules[name]
        elif path.parent in added:
            del sys.modules[name]
            remedy = f"Import it from the folder, as `.{'.'.join(relative.parts)}` is from `words.py`."
            raise ClaimError(f"an edit to {path} would go unseen, as it is found through `sys.path`", remedy)


class Importer(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Put on `sys.meta_path`, it gives `sources` as the package `package`."""

    def __init__(self, package: str, root: Path, sources: Sources) -> None:
        self.package, self.root, self.sources = package, root, sources

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if fullname.partition(".")[0] != self.package:
            return None
        with suppress(ImportError):
            return spec_from_file_location(fullname, self.get_filename(fullname), loader=self)
        stem = self._stem(fullname)
        if not stem or any(name.startswith(f"{stem}/") for name in self.sources):
            return ModuleSpec(fullname, None, is_package=True)
        problem = f"{stem}.py is not there, or no `import` statement names it"
        raise ModuleNotFoundError(problem, name=fullname)

    def get_filename(self, fullname: str) -> str:
        for name in (self._stem(fullname) + end for end in ("/__init__.py", ".py")):
            if name in self.sources:
                return str(self.root / name)
        raise ImportError(name=fullname)

    def get_data(self, path: str) -> bytes:
        return self.sources[Path(path).relative_to(self.root).as_posix()]

    def _stem(self, fullname: str) -> str:
        return "/".join(fullname.split(".")[1:])
