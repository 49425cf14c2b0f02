"""A page that kept its build, in words that say nothing to the engine."""

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import rows

MOVE = Brief("Move {who} to {team}", {"who": "bob", "team": "Sales"})
ENGLISH = {"Copy": "Copy", "Move": "Move", "Team": "Team", "Save": "Save", "Cancel": "Cancel"}
FINNISH = {
    "Copy": "Kopioi",
    "Move": "Siirrä",
    "Team": "Tiimi",
    "Save": "Tallenna",
    "Cancel": "Peruuta",
}


def teams(say, paths=("/copy", "/move")):
    buttons = "".join(
        f"<button onclick=\"ask('{path}', 'WHO')\">{say[label]}</button>"
        for path, label in zip(paths, ("Copy", "Move"), strict=True)
    )
    return f"""{rows(buttons)}<dialog><label>{say["Team"]} <input></label>
    <button onclick="$('dialog').close()">{say["Cancel"]}</button>
    <button onclick="send(path, {{who, team: $('input').value}})">{say["Save"]}</button></dialog>
    <script>let path, who;
    function ask(...given) {{ [path, who] = given; $("dialog").showModal(); }}</script>"""


def test_the_same_moves_are_made_by_their_places(stage):
    surface = stage.after_change(teams(ENGLISH), teams(FINNISH), MOVE)
    assert stage.writes == [["/move", {"who": "bob", "team": "Sales"}]]
    assert surface.cost.retries == 0


def test_a_place_that_now_sends_another_request_sends_nothing(stage):
    stage.after_change(teams(ENGLISH), teams(FINNISH, ("/copy", "/retire")), MOVE)
    assert stage.writes == []
