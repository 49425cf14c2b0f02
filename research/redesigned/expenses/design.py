"""The variant in force, as a set of switches, and what pages derive from them."""

import tomllib
from pathlib import Path

from flask import url_for
from wording import GERMAN, REFRESHED

VARIANTS = tomllib.loads(Path(__file__).with_name("variants.toml").read_text(encoding="utf-8"))
on: set[str] = set()


def switch(variant: str) -> None:
    on.clear()
    on.update([variant, *VARIANTS[variant].get("switches", [])])


def say(text: str) -> str:
    words = GERMAN if "german" in on else REFRESHED if "copy_refresh" in on else {}
    return words.get(text, text)


def field_name(name: str) -> str:
    return f"expense[{name}]" if "new_urls" in on else name


def field_id(name: str) -> str:
    return f"expense_{name}" if "new_urls" in on else f"id_{name}"


def link(view: str, **values: int | str) -> str:
    return url_for(f"{'moved' if 'new_urls' in on else 'pages'}.{view}", **values)
