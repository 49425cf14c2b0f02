"""Each variant is a few switches away from the original design."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Design:
    words: str = "original"  # or a key of words.WORDS
    skin: str = "classic"  # flat
    nav: str = "tabs"  # sidebar, burger
    layout: str = "table"  # cards, agenda
    actions: str = "mixed"  # icons, text, menu, detail, toolbar
    form: str = "dialog"  # page, drawer, inline
    confirm: str = "native"  # modal
    paging: str = "none"  # pages, more
    notice: str = "none"  # tour, cookies
    pickers: bool = False
    typeahead: bool = False
    wizard: bool = False
    review: bool = False
    staff_tabs: bool = False
    cell_selects: bool = False
    renamed: bool = False
    slow: bool = False
    bug: str = ""


REDESIGNS = {
    "copy_refresh": Design(words="friendly"),
    "german": Design(words="german"),
    "icon_actions": Design(actions="icons"),
    "flat_framework": Design(skin="flat", actions="text"),
    "cards": Design(layout="cards"),
    "row_menu": Design(actions="menu"),
    "detail_actions": Design(actions="detail"),
    "selection_toolbar": Design(actions="toolbar"),
    "form_pages": Design(form="page"),
    "slot_pickers": Design(pickers=True),
    "patient_typeahead": Design(typeahead=True),
    "booking_wizard": Design(wizard=True),
    "review_step": Design(review=True),
    "modal_confirm": Design(confirm="modal"),
    "staff_tabs": Design(staff_tabs=True),
    "cell_selects": Design(cell_selects=True),
    "sidebar": Design(nav="sidebar"),
    "pagination": Design(paging="pages"),
    "whats_new": Design(notice="tour"),
    "new_backend": Design(renamed=True, slow=True),
    "v2_flat": Design(skin="flat", words="friendly", actions="menu", confirm="modal"),
    "v2_tablet": Design(nav="burger", layout="cards", pickers=True, paging="more", form="page"),
    "v2_agenda": Design(layout="agenda", form="inline", typeahead=True, actions="text"),
    "v2_hosted": Design(skin="flat", nav="sidebar", form="drawer", notice="cookies", renamed=True),
}

# Each defect, and the redesign that it arrives with.
DEFECTS = {
    "reason_lost": "booking_wizard",
    "wrong_row_cancelled": "pagination",
    "on_call_cleared": "staff_tabs",
    "check_in_not_stored": None,
    "booking_disabled": None,
    "counters_fail": None,
    "edit_invisible": None,
    "confirmation_lost": "row_menu",
    "answers_swapped": "modal_confirm",
    "script_error": "cards",
    "save_covered": "v2_hosted",
    "check_in_mislabelled": "flat_framework",
}

VARIANTS = REDESIGNS | {
    name: replace(REDESIGNS[base] if base else Design(), bug=name) for name, base in DEFECTS.items()
}
