"""The layer rule, as the table in docs/architecture.md gives it."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLE = (
    (ROOT / "docs/architecture.md").read_text("utf-8").partition("| Layer |")[2].split("\n\n")[0]
)
ORDER = re.findall(r"`(\w+)`", TABLE)


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (module + alias.name for alias in node.names)


def rank(name):
    package = f"{name}.".split(".")[1]
    return ORDER.index(package if package in ORDER else "__init__")


def test_no_package_imports_a_later_one():
    upward = [
        (path.name, name)
        for path in (ROOT / "signreenactor").rglob("*.py")
        for name in imported(path)
        if name.startswith("signreenactor")
        and rank(name) > ORDER.index(path.relative_to(ROOT).parts[1].removesuffix(".py"))
    ]
    assert not upward
