"""Join the Python client's modules into clients/python/sparring_client.py, the one file that a game can copy.

The client's `pacing` is first copied from Sparring's own, so that the two cannot differ.

The modules then share one namespace. So they take names from each other only as `from MODULE import NAME`,
and no top-level name may mean two things.
"""

import ast
import builtins
import textwrap
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = "sparring_client"
CLIENT = Path(__file__).parents[1] / "clients/python"
NOTICE = f"# Generated from src/{PACKAGE} by Sparring's tools/bundle_python.py. Edit those modules instead."

SHARED = Path(__file__).parents[1] / "src/sparring/pacing"
COPY_NOTICE = "# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead."


class Module:
    """A source file: its docstring, then its imports, then its `code`."""

    def __init__(self, file, source):
        self.path = file.relative_to(source)
        self.name = ".".join(self.path.with_suffix("").parts).removesuffix(".__init__")
        text = file.read_text(encoding="utf-8")
        tree = ast.parse(text)
        self.doc = ast.get_docstring(tree)
        self.imports = [one for one in tree.body if isinstance(one, ast.Import | ast.ImportFrom)]
        head, self.statements = tree.body[: 1 + len(self.imports)], tree.body[1 + len(self.imports) :]
        if not self.doc or head[1:] != self.imports:
            raise ValueError(f"{self.path} must begin with a docstring, and then have all its imports.")
        self.code = "\n".join(text.splitlines()[head[-1].end_lineno :]).strip()

    def imported(self):
        """Each name that it imports, after the module that it is from. That is "" for a plain `import`."""
        for statement in self.imports:
            for one in statement.names:
                if one.asname or one.name.startswith(("*", PACKAGE)) or getattr(statement, "level", 0):
                    raise ValueError(f"{self.path} cannot be joined with `{ast.unparse(statement)}`.")
                yield getattr(statement, "module", ""), one.name

    def defined(self):
        for statement in self.statements:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                yield statement.name
            else:
                names = [one for one in ast.walk(statement) if isinstance(one, ast.Name)]
                yield from (one.id for one in names if isinstance(one.ctx, ast.Store))


def shared_modules():
    """The text of each of the client's copies, by its path."""
    return {
        CLIENT / "src" / PACKAGE / "pacing" / file.name: f"{COPY_NOTICE}\n"
        + file.read_text(encoding="utf-8").replace("from sparring.", f"from {PACKAGE}.")
        for file in sorted(SHARED.glob("*.py"))
    }


def bundle(source=CLIENT / "src"):
    """The text of the one file."""
    found = [Module(file, source) for file in sorted((source / PACKAGE).rglob("*.py"))]
    modules = {one.name: one for one in found}
    check_names(modules)
    needs = {one.name: [origin for origin, _ in one.imported() if origin in modules] for one in found}
    ordered = [modules[name] for name in TopologicalSorter(needs).static_order()]
    outside = {(origin, name) for one in found for origin, name in one.imported() if origin not in modules}
    package = modules[PACKAGE]
    head = f'{NOTICE}\n"""{package.doc}\n"""\n\n{merged(outside)}\n\n{package.code}'
    return "\n\n\n".join([head, *(section(one) for one in ordered if one.code and one is not package)]) + "\n"


def check_names(modules):
    origins = dict.fromkeys(dir(builtins), "builtins")
    for module in modules.values():
        for origin, name in [*module.imported(), *((module.name, name) for name in module.defined())]:
            if origin in modules and name not in modules[origin].defined():
                raise ValueError(f"`{name}` is not defined in {origin}, where {module.path} looks for it.")
            if (first := origins.setdefault(name.partition(".")[0], origin)) != origin:
                raise ValueError(f"`{name}` is from both {first or 'an import'} and {origin or 'an import'}.")


def merged(imports):
    names = defaultdict(list)
    for origin, name in sorted(imports):
        names[origin].append(name)
    future = [f"from __future__ import {name}\n" for name in names.pop("__future__", [])]
    plain = [f"import {name}" for name in names.pop("", [])]
    return "\n".join(
        [*future, *plain, *(f"from {origin} import {', '.join(names[origin])}" for origin in names)]
    )


def section(module):
    title = f"---- {module.path.relative_to(PACKAGE).as_posix()} ----\n{module.doc}"
    comment = textwrap.indent(title, "# ").replace("\n\n", "\n#\n")
    return f"{comment}\n\n{module.code}"


if __name__ == "__main__":
    for path, text in shared_modules().items():
        path.write_text(text, encoding="utf-8", newline="\n")
    (CLIENT / f"{PACKAGE}.py").write_text(bundle(), encoding="utf-8", newline="\n")
