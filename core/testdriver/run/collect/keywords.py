"""`-k` expressions, as pytest reads them: words joined by `and`, `or`, `not` and brackets."""

import ast
import re
from collections.abc import Callable

from testdriver.errors import TestdriverError


def matcher(expression: str) -> Callable[[str], bool]:
    if not expression.strip():
        return lambda _: True

    def quoted(word: re.Match[str]) -> str:
        return word[0] if word[0] in ("and", "or", "not") else f"({word[0].casefold()!r})"

    def holds(node: ast.expr, name: str) -> bool:
        match node:
            case ast.Constant(str(word)):
                return word in name
            case ast.UnaryOp(ast.Not(), operand):
                return not holds(operand, name)
            case ast.BoolOp(operator, parts):
                results = [holds(part, name) for part in parts]
                return all(results) if isinstance(operator, ast.And) else any(results)
        raise SyntaxError

    try:
        tree = ast.parse(re.sub(r"[^\s()]+", quoted, expression).strip(), mode="eval").body
        holds(tree, "")
    except SyntaxError:
        raise TestdriverError(
            f"-k {expression!r} cannot be read. Join words with and, or and not: "
            "-k 'share and not http'."
        ) from None
    return lambda name: holds(tree, name.casefold())
