"""What becomes of each of Playwright's calls. One that is named nowhere here is listed as lost."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FINDING = _names(
    """locator frame_locator filter nth and_ or_ describe first last content_frame owner visible
    get_by_role get_by_text get_by_label get_by_placeholder get_by_alt_text get_by_title
    get_by_test_id"""
)
VISITS = _names("goto reload go_back go_forward")
TYPING = _names("fill type press_sequentially")
MOVES = TYPING | _names(
    """click dblclick tap clear press check uncheck set_checked select_option set_input_files
    hover focus"""
)
# Each of these fails a test when it does not come true, so it is an assertion too.
ASSERTING_WAITS = _names("wait_for wait_for_selector wait_for_url")
READS = _names(
    """inner_text text_content input_value get_attribute count title content is_visible is_hidden
    is_checked is_enabled is_disabled is_editable all_inner_texts all_text_contents url"""
)
# testdriver waits, and opens and closes pages, by itself.
NEEDLESS = _names(
    """wait_for_timeout wait_for_load_state expect_navigation expect_response expect_request
    expect_request_finished expect_event expect_popup expect_page expect_download
    expect_file_chooser screenshot close new_page bring_to_front pause is_closed cookies
    set_default_timeout set_default_navigation_timeout scroll_into_view_if_needed highlight
    inner_html bounding_box aria_snapshot opener dispose remove_listener on once blur"""
)
