"""Syntax reduced to its meaning: no formatting, comments, annotations, addresses or secrets."""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from testdriver.evidence.redaction import HIDDEN, is_secret

_NOT_MEANING = {"ctx", "kind", "type_comment", "type_params", "returns", "annotation", "simple"}
_NOT_INTENT = {"Action": {"demo", "start", "vocabulary"}, "Login": {"demo", "password", "totp"}}


def portable(text: str, base_url: str) -> str:
    if is_secret(text):
        return HIDDEN
    return text.replace(base_url.rstrip("/"), "<base_url>") if base_url else text


class _Reducer(ast.NodeTransformer):
    def __init__(self, base_url: str) -> None:
        self.base_url = base_url

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            return ast.Constant(portable(node.value, self.base_url))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return ast.Expr(node.target)  # a dataclass's field
        return self.visit_Assign(ast.Assign([node.target], node.value, lineno=node.lineno))

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        if all(last_name(target) == "base_url" for target in node.targets):
            node.value = ast.Constant("<base_url>")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = last_name(node.func)
        if called == "Secret":
            return ast.Constant(HIDDEN)
        left_out = _NOT_INTENT.get(called, ())
        node.keywords = [keyword for keyword in node.keywords if keyword.arg not in left_out]
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        self.generic_visit(node)
        # Some Python versions leave empty pieces in format strings, and some do not.
        node.values = [v for v in node.values if not (isinstance(v, ast.Constant) and not v.value)]
        return node


def reduce(node: ast.AST, base_url: str) -> ast.AST:
    return _Reducer(base_url).visit(copy.deepcopy(node)) or ast.Pass()


def as_data(node: Any) -> Any:
    """Unlike `ast.dump`, the same on every Python version."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, list):
        return [as_data(item) for item in node]
    if not isinstance(node, ast.AST):
        return node
    fields = {
        name: as_data(value)
        for name, value in ast.iter_fields(node)
        if name not in _NOT_MEANING and value is not None and value != []
    }
    return [type(node).__name__, fields]


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def dotted(node: ast.AST) -> tuple[str, ...]:
    """`a.b[0].c` as (a, b, c); empty when it does not begin with a name."""
    if isinstance(node, ast.Name):
        return (node.id,)
    if isinstance(node, ast.Subscript):
        return dotted(node.value)
    if isinstance(node, ast.Attribute) and (base := dotted(node.value)):
        return (*base, node.attr)
    return ()


def free_uses(node: ast.AST, bound: frozenset[str] = frozenset()) -> Iterator[tuple[str, ...]]:
    """Every dotted name that the code reads from outside itself."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        outside = [*getattr(node, "decorator_list", ()), *node.args.defaults]
        for part in (*outside, *filter(None, node.args.kw_defaults)):
            yield from free_uses(part, bound)
        body = node.body if isinstance(node.body, list) else [node.body]
        local = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        local |= {name[0] for part in body for name in stored(part) if len(name) == 1}
        local -= {n for part in ast.walk(node) if isinstance(part, ast.Global) for n in part.names}
        for part in body:
            yield from free_uses(part, bound | local)
        return
    if generators := getattr(node, "generators", None):
        yield from free_uses(generators[0].iter, bound)
        bound |= {name[0] for each in generators for name in stored(each.target)}
    if isinstance(node, ast.Name | ast.Attribute) and (name := dotted(node)):
        if name[0] not in bound:
            yield name
        for part in ast.walk(node):
            if isinstance(part, ast.Subscript):
                yield from free_uses(part.slice, bound)
        return
    for child in ast.iter_child_nodes(node):
        yield from free_uses(child, bound)


@lru_cache(maxsize=4096)  # every scenario asks about the same statements
def stored(node: ast.AST) -> tuple[tuple[str, ...], ...]:
    """The names that a statement binds. Changing a part of `x` gives (x, ...)."""
    return tuple(_stored(node))


def _stored(node: ast.AST) -> Iterator[tuple[str, ...]]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield (node.name,)
    elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and (name := dotted(node)):
        yield (*name, "[]") if isinstance(node, ast.Subscript) else name
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        if len(name := dotted(node.value.func)) > 1:  # `names.append(...)`
            yield name
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _stored(child)
