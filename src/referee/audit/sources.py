"""The Python files of an audit folder as they were at one moment, and a package that imports from those.

Python's own importer would read each file when it is first needed, and trusts bytecode of the same second and
size. Either could mix the code from before an edit with the code from after it.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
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
    """`words.py`, `proofs/`, `numerics/`, and what they import. The root may hold much else."""
    names = ["words.py"]
    for part in _PARTS:
        names += (f"{part}/{path.name}" for path in (root / part).glob("*.py") if is_loaded(path.name))
    sources: Sources = {}
    seen = set(names)
    for name in names:
        try:
            sources[name] = (root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise ClaimError(f"{root / name} cannot be read: {error.strerror}") from None
        names += _imported(name, sources[name]) - seen
        seen |= _imported(name, sources[name])
    return sources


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
