"""Rule 4: a widget was swapped, and its labels no longer say what its values do."""

import pytest

from testdriver.realize.words.brief import Brief
from tests.kit.realizing import SCRIPT, form, post, rows

INVITE = Brief("Share with {who} with {level} permission", {"who": "bob", "level": "edit"})
MOVE = Brief("Move stock from {source} to {target}", {"source": "Annex", "target": "Depot"})
LIST = """<label>Permission <select name=level><option value=comment>Can comment
<option value=edit>Can edit</select></label>"""


def radios(name, caption, **labels):
    each = (
        f"<label><input type=radio name={name} value={v}>{t}</label>" for v, t in labels.items()
    )
    return f"<fieldset><legend>{caption}</legend>{''.join(each)}</fieldset>"


def listbox(name, caption, **labels):
    each = (
        f"<li role=option class=hit data-value={value} onclick=\"{name}.value = '{value}';"
        f' this.ariaSelected = true">{label}'
        for value, label in labels.items()
    )
    hidden = f"<input type=hidden name={name} id={name}>"
    return f"{hidden}<ul role=listbox aria-label={caption}>{''.join(each)}</ul>"


@pytest.mark.parametrize("widget", [radios, listbox])
@pytest.mark.parametrize("other", ["Can edit", "Can suggest"], ids=["swapped", "one wrong"])
def test_a_choice_is_not_made_by_its_value_against_its_label(stage, widget, other):
    new = form(level=widget("level", "Permission", comment=other, edit="Can comment"))
    surface = stage.after_change(form(level=LIST), new, INVITE)
    is_as_before = stage.writes == [["/share", {"who": "bob", "level": "edit"}]]
    assert not (surface.outcome == "done" and is_as_before)


@pytest.mark.parametrize("labels", [("Can comment", "Can edit"), ("Kommentoi", "Muokkaa")])
def test_a_list_may_become_radios_that_are_rightly_labelled(stage, labels):
    new = form(level=radios("level", "Permission", comment=labels[0], edit=labels[1]))
    assert stage.after_change(form(level=LIST), new, INVITE).outcome == "done"
    assert stage.writes == [["/share", {"who": "bob", "level": "edit"}]]


def moving(*fields):
    return f"{SCRIPT}<form method=post action=/move>{''.join(fields)}<button>Move</button></form>"


def after_two_lists(stage, first, second):
    def shown(page):
        page.get_by_label("From").select_option("Annex")
        page.get_by_label("To").select_option("Depot")
        page.get_by_role("button").click()

    lists = (
        f"<label for={name}>{label}</label>"
        f"<select id={name} name={name}><option><option>Annex<option>Depot</select>"
        for name, label in (("source", "From"), ("target", "To"))
    )
    places = {"Annex": "Annex", "Depot": "Depot"}
    new = moving(radios("source", first, **places), radios("target", second, **places))
    surface = stage.do(new, MOVE, stage.show(moving(*lists), MOVE, shown).path)
    is_sent = surface.outcome == "done"
    assert stage.writes == [["/move", {"source": "Annex", "target": "Depot"}]] * is_sent
    return surface.outcome


@pytest.mark.parametrize("captions", [("From", "To"), ("Source", "Target")])
def test_two_lists_may_become_two_sets_of_radios(stage, captions):
    assert after_two_lists(stage, *captions) == "done"


@pytest.mark.parametrize("captions", [("To", "From"), ("Target", "Source")])
def test_two_captions_that_have_changed_places_are_not_absorbed(stage, captions):
    assert after_two_lists(stage, *captions) == "doubted"


def test_the_text_of_a_question_is_no_rival_of_its_answer(stage):
    def page(command, question, answer):
        asking = f"<dialog id=d><p>{question}</p>{post('/down', answer, 'bob')}</dialog>"
        return rows(f"<button onclick=d.showModal()>{command}</button>") + asking

    old = page("Unpublish", "Unpublish bob?", "Unpublish page")
    new = page("Take down", "Unpublish bob?", "Take story down")
    assert stage.after_change(old, new, Brief("Unpublish {who}", {"who": "bob"})).outcome == "done"
