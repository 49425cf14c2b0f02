"""A plain `assert` on one thing that was read from the page, as the `expect()` that says it."""

import ast
import re
from typing import Any

from testdriver.adopt.transcript import Call, Chain

_STATES = {f"is_{s}": f"to_be_{s}" for s in ("visible", "hidden", "checked", "enabled", "disabled")}
_EQUALS = {
    "inner_text": "to_have_text",
    "text_content": "to_have_text",
    "all_inner_texts": "to_have_text",
    "all_text_contents": "to_have_text",
    "input_value": "to_have_value",
    "get_attribute": "to_have_attribute",
    "count": "to_have_count",
    "title": "to_have_title",
    "url": "to_have_url",
}


def as_expectation(
    statement: ast.Assert, chain: Chain, read: Call, result: Any, names: dict[str, Any]
) -> tuple[Chain, Call] | None:
    """The assert has passed, so an equality's other side is `result`."""
    test = statement.test
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test = test.operand
    elif isinstance(test, ast.Compare) and len(test.ops) == 1:
        (operator,), left, (right,) = test.ops, test.left, test.comparators
        as_rendered = {"use_inner_text": True} if "inner_text" in read.name else {}
        is_read = _is(left, read) or _is(right, read)
        if isinstance(operator, ast.Eq) and is_read and read.name in _EQUALS and result is not None:
            return chain, Call(_EQUALS[read.name], (*(read.values or ()), result), as_rendered)
        part = left.value if isinstance(left, ast.Constant) else names.get(getattr(left, "id", ""))
        if isinstance(operator, ast.In | ast.NotIn) and _is(right, read) and isinstance(part, str):
            if read.name in ("inner_text", "text_content"):
                negation = "not_" * isinstance(operator, ast.NotIn)
                return chain, Call(f"{negation}to_contain_text", (part,), as_rendered)
    if _is(test, read) and read.name in _STATES:
        return chain, Call("not_" * (not result) + _STATES[read.name], ())
    return None


def of_a_wait(wait: Call) -> Call | None:
    if wait.name != "wait_for_url":
        state = wait.named.get("state") or "visible"
        negation = "not_" * (state == "detached")
        return Call(f"{negation}to_be_{state.replace('detached', 'attached')}", ())
    url = (*(wait.values or ()), wait.named.get("url"))[0]
    if isinstance(url, str) and "*" in url:
        parts = (re.escape(part).replace(r"\*", "[^/]*") for part in url.split("**"))
        url = re.compile(f"{'.*'.join(parts)}$")
    return Call("to_have_url", (url,)) if isinstance(url, str | re.Pattern) else None


def _is(node: ast.expr, read: Call) -> bool:
    inner = node.func if isinstance(node, ast.Call) else node
    return isinstance(inner, ast.Attribute) and inner.attr == read.name
