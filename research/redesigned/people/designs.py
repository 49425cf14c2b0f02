"""The design switches that each variant sets. The original sets none."""

Design = dict[str, str | bool]

REDESIGNS: dict[str, Design] = {
    "copy_refresh": {"words": "friendly"},
    "german": {"words": "german"},
    "icon_buttons": {"icons": True},
    "bootstrap": {"kit": "bootstrap"},
    "card_lists": {"cards": True},
    "overflow_menus": {"actions": "menu"},
    "actions_in_details": {"actions": "details"},
    "selection_toolbar": {"actions": "toolbar"},
    "custom_selects": {"selects": "listbox"},
    "chips_and_autocomplete": {"selects": "smart"},
    "request_page": {"request": "page"},
    "request_wizard": {"wizard": True},
    "side_sheets": {"edit": "sheet", "sheets": True},
    "inline_profile": {"edit": "inline", "profile_tabs": True},
    "added_confirmations": {"careful": True},
    "grouped_navigation": {"nav": "grouped"},
    "paged_lists": {"paged": True},
    "whats_new": {"tour": True, "cookies": True},
    "renamed_internals": {"renamed": True},
    "slow_api": {"slow": True},
    "v2_material_you": {
        "kit": "you",
        "cards": True,
        "fab": True,
        "selects": "smart",
        "edit": "sheet",
        "sheets": True,
    },
    "v2_admin_console": {
        "kit": "bootstrap",
        "nav": "top",
        "actions": "menu",
        "paged": True,
        "renamed": True,
    },
    "v2_mobile_first": {
        "nav": "burger",
        "cards": True,
        "icons": True,
        "wizard": True,
        "cookies": True,
    },
    "v2_suite": {
        "words": "friendly",
        "nav": "grouped",
        "selects": "listbox",
        "profile_tabs": True,
        "request": "page",
        "careful": True,
    },
}

# Each defect, and the redesign that it arrives with.
DEFECTS: dict[str, str | None] = {
    "last_day_shifted": "request_wizard",
    "approves_all": None,
    "phone_erased": "side_sheets",
    "namesake_assigned": "chips_and_autocomplete",
    "approve_disabled": None,
    "create_covered": None,
    "edit_invisible": "bootstrap",
    "assign_dead": "card_lists",
    "decisions_swapped": None,
    "delete_unconfirmed": "overflow_menus",
    "balance_500": "renamed_internals",
    "save_throws": "custom_selects",
    "equipment_link_dead": "copy_refresh",
    "save_mislabelled": None,
    "dates_mislabelled": "request_page",
    "confirms_other_row": "icon_buttons",
    "submit_clipped": None,
    "false_failure": "paged_lists",
}

VARIANTS: dict[str, Design] = REDESIGNS | {
    name: {**(REDESIGNS[base] if base else {}), "bug": name} for name, base in DEFECTS.items()
}
