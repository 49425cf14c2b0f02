"""Controls that a script can press and a person cannot see, and their harmless likenesses."""

import pytest

from tests.kit.realizing import REVOKE, REVOKED, rows

BARE = "border:0;background:none;width:70px"
SCREEN = "<div style='position:fixed;inset:0;pointer-events:none;background:white;{}'></div>"
LOCK = "<style>html, body {height:100%; overflow:hidden}</style>"
GAP = "<div style=height:2000px></div>"


def page(style="", label="Revoke"):
    act = "send('/revoke', {who: 'WHO'})"
    return rows(f'<button style="{style}" onclick="{act}">{label}</button>')


UNSEEN = {
    "a label in the colour of its paper": page(BARE, "<span style=color:white>Revoke</span>"),
    "a transparent fill": page(f"{BARE};-webkit-text-fill-color:transparent"),
    "a sprite that is lost": page(f"{BARE};text-indent:-9999px"),
    "a splash that stayed": page() + SCREEN.format(""),
    "a page that is locked": LOCK + GAP + page(),
}
SEEN = {
    "a light label on a dark button": page(
        "background:navy", "<span style=color:white>Revoke</span>"
    ),
    "a sprite": page(f"{BARE};text-indent:-9999px;background:linear-gradient(red, blue)"),
    "a splash that faded": page() + SCREEN.format("opacity:0"),
    "a backdrop behind the page": page() + SCREEN.format("z-index:-1"),
    "a long page": GAP + page(),
    "a pane that scrolls": f"{LOCK}<main style=height:100%;overflow:auto>{GAP}{page()}</main>",
}


@pytest.mark.parametrize("kind", [*UNSEEN, *SEEN])
def test_a_control_is_used_only_if_a_person_could_see_it(stage, kind):
    surface = stage.after_change(page(), (UNSEEN | SEEN)[kind], REVOKE)
    assert (surface.outcome, stage.writes) == (
        ("done", REVOKED) if kind in SEEN else ("unable", [])
    )
