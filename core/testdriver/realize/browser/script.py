"""The script that runs in every page, joined from the files in js/."""

from functools import cache
from importlib.resources import files

_PARTS = (
    "activity",
    "channels",
    "names",
    "sight",
    "loose_rows",
    "rows",
    "page",
    "hands",
    "places",
    "calendar",
    "storage",
    "recorder",
    "shown",
)
_EXPORTS = """
Object.defineProperty(window, "__testdriver", { value: {
  rest, reach, hostOf, hoveredHost, faceToPress, aim, restingPointOn, hasMissed, takeKeys, choose,
  scrollOn, noteCalendars, towardsDate, awaitsAnotherDay, calendarButton,
  placeNamed, expectHover, mayBeAMask, hasDropped,
  sleepOf, stay, preferences, restorePreferences,
  // As text, which Playwright passes on many times faster than objects.
  shown: () => JSON.stringify(readShown()),
  read: (wanted) => JSON.stringify(readPage(...wanted)),
  element: (number) => elements.get(number),
  stateOfFrame: (frame) => stateOf(frame, frame, backdrop()),
}});
record();
keepListening();
"""


@cache
def page_script() -> str:
    folder = files(__package__) / "js"
    body = "\n".join((folder / f"{part}.js").read_text(encoding="utf-8") for part in _PARTS)
    return f'(() => {{\n"use strict";\nif (window.__testdriver) return;\n{body}{_EXPORTS}}})();'
