"""Finds, on the live page, an exact Playwright locator for a control: no `.nth`, no guesswork."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame

from testdriver.evidence.surface import Locator, Recipe, Selector
from testdriver.realize.browser.hands import element_of, frame_of
from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import PRESSING, Step
from testdriver.realize.page.view import View
from testdriver.realize.text import fit, is_generated, literal, render, template
from testdriver.realize.words.brief import Brief

_ROLES = {"tr": "row", "li": "listitem", "article": "article", "dialog": "dialog"}
_LONGEST_READABLE = 60
_SKETCH = """element => {
  const line = [];
  for (let node = element; node; node = node.parentElement) {
    if (node !== element && node.matches("body, html")) break;
    line.push({
      tag: node.localName, role: node.getAttribute("role") || "", id: node.getAttribute("id") || "",
      classes: [...node.classList], title: node.title, name: node.getAttribute("name") || "",
      testId: node.getAttribute("data-testid") || "",
    });
  }
  const icons = [...element.querySelectorAll("i, svg, span")].flatMap((it) => [...it.classList]);
  return { line, icons, text: element.innerText?.trim().split("\\n")[0] || "" };
}"""
_IS_ONLY = "(found, element) => found.length === 1 && found[0] === element"
_IS_WITHIN = "(found, element) => found.length === 1 && element.contains(found[0])"


def recipe_for(
    step: Step, control: Control, view: View, brief: Brief, row: list[str]
) -> Recipe | None:
    """`row` are the arguments that name its row. `None` when no exact locator picks it out."""
    with suppress(Error):
        face = element_of(control, "faceToPress" if step.op in PRESSING else "element")
        frames = _frames(frame_of(control))
        assert face
        finder = _Finder(control, view, brief, row)
        locator = finder.pin(face, list(_own_selectors(control, brief)))
        if locator is None or frames is None:
            return None
        hover: Locator | None = ()
        if step.control and not step.control.shown:
            host = element_of(control, "hoveredHost")
            hover = finder.pin(host, [], itself=True) if host else None
        if hover is not None:
            return Recipe(
                locator=frames + locator,
                hover=frames + hover if hover else (),
                value=template(step.value, brief.public, exact=True) if step.op == "select" else "",
                beside=tuple(
                    template(option.label, brief.public, exact=True)
                    for option in control.options
                    if option.selected and control.multiple and not step.replaces
                ),
                by_keys=step.op == "fill"
                and bool(re.search(r"\d\d", step.value))
                and face.evaluate("field => __testdriver.mayBeAMask(field)"),
                by_chooser=step.op == "upload" and control.role != "file",
            )
    return None


def resolve(root: Any, locator: Locator, values: dict[str, str]) -> Any:
    found = root
    for selector in locator:
        text = render(selector.text, values)
        if selector.by == "role":
            found = found.get_by_role(
                selector.role, **({"name": text, "exact": True} if text else {})
            )
        elif selector.by == "having":
            found = found.filter(has=root.get_by_text(text, exact=True))
        elif selector.by == "css":
            found = found.locator(text)
        elif selector.by == "test_id":
            found = found.get_by_test_id(text)
        else:
            found = getattr(found, f"get_by_{selector.by}")(text, exact=True)
    return found


class _Finder:
    def __init__(self, control: Control, view: View, brief: Brief, row: list[str]) -> None:
        self._frame = frame_of(control)
        self._brief = brief
        values = [brief.values[name] for name in row]
        values = [value for value in values if not fit(control.name, value)]
        pieces = [piece for row in (control.rows or [control.line]) for piece in row]
        self._row = [max(pieces, key=lambda p: fit(p, value)) for value in values if pieces]
        self._needs_row = bool(self._row) or view.is_repeated(control)
        caption = [control.name] if control.role == "combobox" and control.name else []
        self._row = self._row or (pieces[:1] if self._needs_row else caption or pieces[:1])

    def pin(
        self, element: ElementHandle, own: list[Selector], *, itself: bool = False
    ) -> Locator | None:
        sketch = element.evaluate(_SKETCH)
        line, text = sketch["line"], sketch["text"]
        if text and line[0]["tag"] != "select":
            position = sum(selector.by != "css" for selector in own)
            own.insert(
                position, Selector(by="text", text=template(text, self._brief.public, exact=True))
            )
        icons = (
            name for name in sketch["icons"] if _is_identifier(name) and not is_generated(name)
        )
        own += [
            *_selectors_of(line[0]),
            *(_css(f"{line[0]['tag']}:has(.{icon})") for icon in icons),
        ]
        own.sort(key=lambda selector: len(selector.text) > _LONGEST_READABLE)
        having = tuple(
            Selector(by="having", text=template(t, self._brief.public, exact=True))
            for t in self._row
        )
        around = [selector for ancestor in line[1:] for selector in _selectors_of(ancestor)]
        around.sort(key=lambda selector: selector.by == "css")
        scopes: list[Locator] = [] if self._needs_row else [(), *((s,) for s in around)]
        scopes += [(selector, *having) for selector in around if having]
        candidates = [(*scope, selector) for selector, scope in product(own, scopes)]
        if itself and having:
            candidates = [(selector, *having) for selector in _selectors_of(line[0])] + candidates
        for candidate in candidates:
            found = resolve(self._frame, candidate, self._brief.values)
            if found.evaluate_all(_IS_WITHIN if candidate[-1].by == "text" else _IS_ONLY, element):
                return candidate
        return None


def _own_selectors(control: Control, brief: Brief) -> Iterator[Selector]:
    name = template(control.aria, brief.public, exact=True)
    role = control.role
    if role == "select":
        role = "listbox" if control.multiple else "combobox"
    if name and control.family != "press":
        yield Selector(by="label", text=name)
    if name and role not in ("clickable", "text", "file"):
        yield Selector(by="role", role=role, text=name)
    if name and control.family == "press":
        yield Selector(by="label", text=name)
    if control.test_id_name == "data-testid":
        yield Selector(by="test_id", text=template(control.test_id, brief.public, exact=True))
    elif control.test_id:
        yield _css(f"[{control.test_id_name}={json.dumps(control.test_id)}]")
    if control.placeholder:
        yield Selector(by="placeholder", text=literal(control.placeholder))
    if control.editable and control.tag not in ("input", "textarea"):
        yield _css("[contenteditable]")
    if role not in ("clickable", "text", "file") and not name:
        yield Selector(by="role", role=role)


def _selectors_of(node: dict[str, Any]) -> list[Selector]:
    tag, found = node["tag"], []
    role = node["role"] or _ROLES.get(tag, "")
    if role in ("row", "listitem", "article", "dialog", "alertdialog", "menu", "listbox"):
        found.append(Selector(by="role", role=role))
    if node["testId"] and not is_generated(node["testId"]):
        found.append(Selector(by="test_id", text=literal(node["testId"])))
    for attribute in ("id", "name", "title"):
        if node[attribute] and not is_generated(node[attribute]):
            plain = attribute == "id" and _is_identifier(node["id"])
            quoted = json.dumps(node[attribute], ensure_ascii=False)
            found.append(_css(f"#{node['id']}" if plain else f"{tag}[{attribute}={quoted}]"))
    classes = [name for name in node["classes"] if _is_identifier(name) and not is_generated(name)]
    found += [_css(f"{tag}.{name}") for name in classes[:3]]
    return [*found, _css(tag)] if _is_identifier(tag) else found


def _frames(frame: Frame) -> Locator | None:
    if frame.parent_frame is None:
        return ()
    outer, element = _frames(frame.parent_frame), frame.frame_element()
    for selector in _selectors_of(element.evaluate(_SKETCH)["line"][0]):
        only = selector.by == "css" and resolve(frame.parent_frame, (selector,), {})
        if outer is not None and only and only.evaluate_all(_IS_ONLY, element):
            return (*outer, Selector(by="frame", text=selector.text))
    return None


def _css(selector: str) -> Selector:
    return Selector(by="css", text=literal(selector))


def _is_identifier(name: str) -> bool:
    return name.isascii() and name.replace("-", "_").isidentifier()
