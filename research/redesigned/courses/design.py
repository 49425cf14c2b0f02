"""Each variant is a set of switches, which the views and templates ask about."""

import tomllib
from pathlib import Path

HERE = Path(__file__).parent
VARIANTS = tomllib.loads((HERE / "variants.toml").read_text(encoding="utf-8"))
WORDING = tomllib.loads((HERE / "wording.toml").read_text(encoding="utf-8"))

# A variant always turns on the switch of its own name. These turn on others too.
BUILT_ON = {
    "v2_classroom": "material cards course_tabs new_copy kebab_menus styled_confirm",
    "v2_hotwire": "lazy_frames moved_urls assignment_dialog inline_grading pin_switch",
    "v2_workspace": "sidebar icons grade_drawer rich_text form_widgets",
    "v2_registrar": "paged_catalogue enrol_review drop_in_course course_tabs assignment_wizard",
    "section_ignored": "form_widgets",
    "due_date_lost": "assignment_wizard",
    "grade_not_saved": "inline_grading",
    "drop_unconfirmed": "kebab_menus",
    "dialog_button_dead": "assignment_dialog",
    "word_count_crash": "rich_text",
    "enrol_button_invisible": "material",
}


class Design:
    def __init__(self) -> None:
        self.switches: set[str] = set()

    def choose(self, variant: str) -> None:
        self.switches = {variant, *BUILT_ON.get(variant, "").split()}

    def on(self, switch: str) -> bool:
        return switch in self.switches

    def say(self, text: str) -> str:
        return next((words.get(text, text) for key, words in WORDING.items() if self.on(key)), text)

    def field_name(self, name: str) -> str:
        return f"record[{name}_value]" if self.on("moved_urls") else name


design = Design()
