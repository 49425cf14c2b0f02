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
        statement = f"assert {ast.unparse(node.test)}"
        tested = _tested(node.test, statement, decides=True)
        node.test = _tell("asserted", node, _tell("begin", node), ast.Constant(statement), tested)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value is not None:
            statement = ast.Constant(f"return {ast.unparse(node.value)}")
            node.value = _tell(
                "returned", node, _tell("begin", node), statement, _noted(node.value)
            )
        return node


def _tested(node: ast.expr, statement: str, *, decides: bool) -> ast.expr:
    """Each operand whose truth is taken is checked. One that `decides` passes the assert alone."""
    if isinstance(node, ast.BoolOp):
        alone = decides and isinstance(node.op, ast.Or)
        node.values = [_tested(each, statement, decides=alone) for each in node.values]
        return node
    is_fixed = ast.Constant(decides and _is_fixed(node))
    return _tell("tested", node, ast.Constant(statement), is_fixed, _noted(node))


def _is_fixed(node: ast.expr) -> bool:
    """Whether its source shows that nothing in the state can make it false."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return not any(isinstance(item, ast.Starred) for item in items)
        case ast.JoinedStr(parts):
            return any(isinstance(part, ast.Constant) for part in parts)
        case ast.ListComp(item, loops) | ast.SetComp(item, loops):  # all(…) was meant
            return isinstance(item, ast.Compare | ast.BoolOp) and not any(
                each.ifs for each in loops
            )
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.LtE() | ast.GtE()], [right]):
            counts = ast.unparse(left).startswith("len(") and ast.unparse(node).endswith(") >= 0")
            if counts or ast.dump(left) == ast.dump(right):
                return True
    return not any(isinstance(part, ast.Name | ast.NamedExpr) for part in ast.walk(node))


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
