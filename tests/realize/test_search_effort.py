"""A search does not spend its moves on the same thing twice."""

from testdriver.realize.search.search import Terms
from tests.kit.realizing import REVOKE, REVOKED, rows

SEARCH = "<form action=/search><input type=search name=q aria-label=Search></form>"


def test_a_sites_search_is_asked_once_for_a_value(stage, pages):
    pages["/a"] = pages["/b"] = pages["/search"] = SEARCH + "<p>Nothing here"
    surface = stage.do(f"{SEARCH}<a href=/a>People</a> <a href=/b>Access</a>", REVOKE)
    assert {"/a", "/b", "/search"} <= set(surface.searched.pages)
    assert sum(move.startswith('fill "bob"') for move in surface.searched.tried) == 1


def test_text_that_is_like_dead_text_waits_until_the_links_have_been_tried(stage, pages):
    pages["/more"] = rows()
    mentions = "".join(f"<li><b>Note {letter}</b> <span>bob</span>" for letter in "ABCDEF")
    page, told = f"<ul>{mentions}</ul><a href=/more>Other</a>", []
    stage.do(page, REVOKE, terms=Terms(tell=told.append))
    assert stage.writes == REVOKED
    assert sum(": click text" in move for move in told) == 1
