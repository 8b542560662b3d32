"""Finds, by reading the source, the files whose code or constants can end up in one of the processor's kernels."""

import ast
from functools import cache

from helpers import ROOT

PACKAGE = ROOT / "simsorry"
MARKS_OF_COMPILED_CODE = {"kernel", "inline", "routine", "intrinsic", "Struct"}


def names_in(node):
    """Annotations are left out, since they compile to nothing."""
    if isinstance(node, ast.Name):
        yield node.id
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield from names_in(child)


def file_of(module):
    path = ROOT / f"{module.replace('.', '/')}.py"
    return path if module.startswith("simsorry.") and path.is_file() else None


def home_of(module, name):
    """A kind of game hands its names on from the modules that its stub lists."""
    stub = ROOT / module.replace(".", "/") / "__init__.pyi"
    for node in ast.parse(stub.read_text()).body if module.startswith("simsorry.") and stub.is_file() else ():
        if name in (alias.name for alias in node.names):
            return file_of(f"{module}.{node.module}")
    return file_of(module)


@cache
def contents_of(path):
    """Gives the names that each top-level name is made from, and the file and name of each that is imported.

    A whole module that is imported has None for its name.
    """
    made_from, imported = {}, {}
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = file_of(f"{node.module}.{alias.name}")
                imported[alias.asname or alias.name] = (
                    (whole, None) if whole else (home_of(node.module, alias.name), alias.name)
                )
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            made_from[node.name] = set(names_in(node))
        else:
            for target in ast.walk(node):
                if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
                    made_from.setdefault(target.id, set()).update(names_in(node))
    return made_from, imported


def files_that_reach_a_kernel():
    """The toolkit in simd/ counts whole, but what it imports only serves to keep files and to give notices."""
    files = [path for path in PACKAGE.rglob("*.py") if "gpu" not in path.relative_to(PACKAGE).parts]
    toolkit = {path for path in files if path.is_relative_to(PACKAGE / "simd")}
    waiting = [
        (path, name)
        for path in set(files) - toolkit
        for name, parts in contents_of(path)[0].items()
        if parts & MARKS_OF_COMPILED_CODE
    ]
    seen = set()
    while waiting:
        path, name = found = waiting.pop()
        if path and path not in toolkit and found not in seen:
            seen.add(found)
            made_from, imported = contents_of(path)
            waiting += [(path, part) for part in (made_from.get(name, ()) if name else made_from)]
            waiting += [imported[name]] if name in imported else []
    return toolkit | {path for path, _ in seen}
