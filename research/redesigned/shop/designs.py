"""The switches that each variant sets. The original design sets none."""

Design = dict[str, str | bool]

REDESIGNS: dict[str, Design] = {
    "copy_refresh": {"words": "friendly"},
    "german": {"words": "de"},
    "icon_actions": {"actions": "icons"},
    "polaris": {"kit": "polaris"},
    "card_grid": {"cards": True},
    "overflow_menus": {"actions": "menu", "more_actions": True},
    "drawers": {"forms": "drawer"},
    "form_pages": {"forms": "page"},
    "inline_price": {"inline_price": True},
    "radio_choices": {"radios": True},
    "discount_wizard": {"wizard": True},
    "extra_confirmations": {"confirmations": True},
    "grouped_top_nav": {"top_nav": True},
    "pagination": {"paged": True},
    "status_tabs": {"tabs": True},
    "selection_toolbar": {"actions": "selection"},
    "actions_on_detail": {"actions": "detail"},
    "product_tour": {"tour": True},
    "new_routes": {"routes": True},
    "slow_skeletons": {"slow": True},
    "v2_polaris": {"kit": "polaris", "forms": "page", "actions": "detail", "more_actions": True},
    "v2_compact": {"actions": "icons", "forms": "drawer", "paged": True, "top_nav": True},
    "v2_friendly": {"words": "friendly", "cards": True, "actions": "menu", "tour": True},
    "v2_guided": {"wizard": True, "confirmations": True, "tabs": True, "routes": True},
}

# Each defect is a bug of its own name, on top of the redesign given here, if any.
DEFECT_BASES = {
    "second_page_wrong_row": "pagination",
    "tracking_lost": "drawers",
    "compare_at_cleared": "",
    "discount_not_stored": "discount_wizard",
    "fulfill_disabled": "",
    "save_covered": "drawers",
    "create_invisible": "polaris",
    "edit_dead": "",
    "price_labels_swapped": "",
    "delete_unconfirmed": "overflow_menus",
    "cancel_500": "copy_refresh",
    "archive_page_error": "card_grid",
}

DESIGNS = REDESIGNS | {
    bug: {**REDESIGNS.get(base, {}), "bug": bug} for bug, base in DEFECT_BASES.items()
}
