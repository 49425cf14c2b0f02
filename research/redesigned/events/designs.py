"""The design switches that each variant turns on."""

REDESIGNS = {
    "new_wording": "reworded",
    "german": "german",
    "icon_buttons": "icons",
    "new_framework": "utility_css",
    "card_lists": "cards",
    "row_menus": "menus",
    "modal_forms": "modal",
    "radio_choices": "radios",
    "custom_dropdowns": "comboboxes",
    "form_wizard": "wizard",
    "review_step": "review",
    "styled_confirmations": "confirm_dialog confirm_publish",
    "grouped_navigation": "grouped_nav",
    "paged_lists": "paged",
    "cookie_notice": "cookies",
    "new_addresses": "new_urls new_fields",
    "lazy_lists": "lazy",
    "actions_on_detail": "bare_rows",
    "tabbed_editor": "tabs",
    "check_in_switch": "switch",
    "v2_dashboard": "sidebar utility_css cards modal drawer tour",
    "v2_compact": "reworded menus paged confirm_dialog",
    "v2_guided": "wizard review radios grouped_nav new_urls new_fields",
    "v2_europe": "german icons comboboxes cookies lazy",
}

# Each defect is a switch of its own name, on top of the design given here.
DEFECTS = {
    "namesake_checked_in": "cards",
    "abstract_lost": "tabs",
    "cancellation_not_stored": "",
    "ticket_ignored": "",
    "check_in_disabled": "",
    "submit_covered": "utility_css",
    "publish_invisible": "",
    "opener_dead": "modal",
    "save_says_delete": "reworded",
    "row_labels_swapped": "menus",
    "confirmation_lost": "icons",
    "error_after_registering": "",
    "length_hint_crashes": "radios",
    "summary_fails": "paged",
    "field_labels_swapped": "",
    "confirmation_names_another": "confirm_dialog",
    "sessions_link_broken": "grouped_nav",
    "room_locked": "",
}

SWITCHES = {name: set(design.split()) for name, design in REDESIGNS.items()} | {
    name: {name, *design.split()} for name, design in DEFECTS.items()
}
