"""Recompiles claims so that they report which asserts ran, and the values that they looked at.

The rewritten code calls one built-in name, which only a verifier process defines. It has the same
free variables as the original, so it can stand in for it however the module was imported.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

from testdriver.intent.sources import is_project_file, source_of

WITNESS = "__testdriver_witness__"
_OPAQUE = (ast.Constant, ast.Lambda, ast.JoinedStr, ast.Await, ast.Yield, ast.YieldFrom)


def instrumented(code: CodeType) -> CodeType:
    if not is_project_file(code.co_filename):
        return code
    twins = _compiled(code.co_filename, source_of(code.co_filename))
    found = twins.get((code.co_qualname, code.co_firstlineno), [])
    return found[0] if len(found) == 1 and found[0].co_freevars == code.co_freevars else code


@lru_cache(maxsize=128)
def _compiled(filename: str, text: str) -> dict[tuple[str, int], list[CodeType]]:
    tree = ast.fix_missing_locations(_Statements().visit(ast.parse(text)))
    found: dict[tuple[str, int], list[CodeType]] = {}
    for code in _nested(compile(tree, filename, "exec", dont_inherit=True, optimize=0)):
        found.setdefault((code.co_qualname, code.co_firstlineno), []).append(code)
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _tell(method: str, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    witness = ast.Attribute(ast.Name(WITNESS, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(witness, list(arguments), []), at)


class _Statements(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self._watched("asserted", f"assert {ast.unparse(node.test)}", node.test)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value is not None:
            node.value = self._watched("returned", f"return {ast.unparse(node.value)}", node.value)
        return node

    def _watched(self, method: str, statement: str, value: ast.expr) -> ast.expr:
        return _tell(method, value, _tell("begin", value), ast.Constant(statement), _noted(value))


def _noted(node: ast.expr) -> ast.expr:
    """Wrap each name, lookup and call of an expression, leaving its meaning as it is."""
    if isinstance(node, _OPAQUE):
        return node
    text = ast.unparse(node)
    if isinstance(node, ast.Call):
        node.args = [_noted(argument) for argument in node.args]
    elif not isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr) and field != "target":
                setattr(node, field, _noted(child))
            elif isinstance(child, list):
                setattr(node, field, [_noted(c) if isinstance(c, ast.expr) else c for c in child])
        if not isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.BinOp):
            return node
    return _tell("note", node, ast.Constant(text), node)
