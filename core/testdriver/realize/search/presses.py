"""The features of a press. Each says how far something is so, from 0 to 1, and decides nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import mean
from urllib.parse import unquote, urlsplit

from testdriver.realize.page.control import Control
from testdriver.realize.page.trail import Purpose
from testdriver.realize.page.view import View
from testdriver.realize.path.fingerprints import href_of, place_of
from testdriver.realize.path.situation import Situation
from testdriver.realize.path.strangers import strangers_to
from testdriver.realize.text import fit, overlap, without_placeholders, words
from testdriver.realize.widgets.dropdowns import opens_a_list
from testdriver.realize.words import lexicon
from testdriver.realize.words.brief import SURE

_ARROWS = frozenset(words("chevron angle arrow caret"))
Atlas = dict[str, frozenset[str]]  # for a link's address, the words that were seen behind it


@dataclass(frozen=True)
class Press:
    control: Control
    here: Situation
    wanted: Sequence[Control]  # out of sight
    atlas: Mapping[str, frozenset[str]]

    @cached_property
    def said(self) -> str:
        return self.here.memory.said_by(self.control)

    @property
    def unmet(self) -> set[str]:
        """The arguments of its row that the app has not been told as well."""
        told, own = self.here.progress.bound, self.here.binds(self.control)
        return {name for name, b in own.items() if name not in told or b.naming > told[name].naming}

    @property
    def is_told(self) -> bool:
        return not self.here.missing(self.control, self.here.binds(self.control))

    @property
    def focus(self) -> float:
        """Less for each word of it that the goal does not account for."""
        aim, said = self.here.aim, self.said
        astray = lexicon.unknown_words(said, "topics", "steering", "acts") - aim.cues
        count = len(astray) * self.control.has_words + len(
            lexicon.means("topics", said) - aim.topics - {"item"}
        )
        return 1 - 0.2 * min(count, 3)


FEATURES: list[Callable[[Press], float]] = []


def feature(measure: Callable[[Press], float]) -> Callable[[Press], float]:
    FEATURES.append(measure)
    return measure


@feature
def names_an_argument(press: Press) -> float:
    control, slots = press.control, press.here.slots
    named = max((slots[name].named_by(control.title) for name in press.unmet), default=0)
    kind = {"link": 1, "text": 0.45 if control.anchor else 0.6}.get(control.role, 0.8)
    return kind * (1 if named >= SURE else named) * (not press.here.progress.written)


@feature
def is_in_an_arguments_row(press: Press) -> float:
    is_a_mention = press.control.navigates and press.focus < 0.7
    return bool(press.unmet) * (press.control.role != "text") * (0.3 if is_a_mention else 1)


@feature
def says_the_verb(press: Press) -> float:
    stance = press.here.stance(press.control)
    is_a_section = press.control.frames_the_page and press.control.navigates
    return stance.names_it * (not stance.against) * press.focus**2 * (1 - 0.3 * is_a_section)


@feature
def says_the_very_verb(press: Press) -> float:
    return press.here.aim.is_its_own_verb(press.said)


@feature
def says_the_outcome(press: Press) -> float:
    aim = press.here.aim
    is_a_state = lexicon.means("states", press.said) & aim.outcome or aim.is_done_in(press.said)
    return bool(is_a_state) * press.is_told * (not press.control.navigates)


@feature
def finishes_the_form(press: Press) -> float:
    control, here, stance = press.control, press.here, press.here.stance(press.control)
    if not (press.is_told and (here.progress.inputs or here.progress.armed)) or control.role in (
        "tab",
        "text",
    ):
        return 0
    is_its_own = here.belongs_to_entered(control) or here.confirms(control)
    says_so = stance.names_it or stance.commits or (stance.advances and is_its_own)
    if control.navigates or (control.popup and not stance.names_it) or stance.backs_out:
        return 0
    strength = (
        1 if stance.plain else 0.8 if says_so else 0.7 * (control.submits or here.confirms(control))
    )
    # Of "Save" and "Save and add another", the shorter is meant.
    return float(
        strength * (1 if is_its_own else 0.7 * says_so) - 0.02 * min(len(words(control.name)), 6)
    )


@feature
def is_in_the_filled_form(press: Press) -> float:
    return press.here.belongs_to_entered(press.control) and press.control.role != "text"


@feature
def goes_on_to_the_next_step(press: Press) -> float:
    control, here, stance = press.control, press.here, press.here.stance(press.control)
    is_in_a_form = here.belongs_to_entered(control) or (
        (control.form or control.dialog) and not control.navigates
    )
    return bool(stance.advances and is_in_a_form and not (stance.commits or control.in_navigation))


@feature
def is_worded_like_a_remembered_one(press: Press) -> float:
    names = (without_placeholders(target.name) for target in press.here.memory.targets)
    return press.focus * sqrt(max((overlap(words(n), words(press.said)) for n in names), default=0))


@feature
def leads_to_a_remembered_page(press: Press) -> float:
    link, here, memory = press.control, press.here, press.here.memory
    if not link.navigates or (here.view.ids_added_by(link) and not here.binds(link)):
        return 0
    places = {memory.moves[index].place for index in memory.pending} - {
        place_of(here.view, here.brief)
    }
    is_as_before = href_of(link, here.brief) in {target.href for target in memory.targets}
    return is_as_before or place_of(View(link.href), here.brief) in places


@feature
def is_new_since_the_path(press: Press) -> float:
    """Where a remembered control has gone, whatever is new may hold it or stand for it."""
    control, here = press.control, press.here
    if control.role == "text" or (control.column and not here.binds(control)):
        return 0
    known = [strangers_to(target, here.view) for target in here.memory.targets[:1]]
    is_new = any(not (each.includes(control) or each.by_name(control)) for each in known)
    return is_new * (0.5 if control.frames_the_page else 1)


@feature
def echoes_the_goal(press: Press) -> float:
    aim, said = press.here.aim, set(words(press.said)) - lexicon.FILLER
    shared = said & aim.cues - {aim.verb} - press.here.cues_of_this_page
    is_its_word = aim.is_noun_in(press.said) or any(fit(press.said, each) for each in aim.spellings)
    if is_its_word or (aim.creation and said == {aim.creation}):
        return 1.3
    return (len(shared) / len(said)) ** 0.5 if shared else 0


@feature
def is_on_the_goals_subject(press: Press) -> float:
    topics = lexicon.means("topics", press.said) & press.here.aim.topics
    topics -= lexicon.means("topics", " ".join(press.here.cues_of_this_page)) - {"access"}
    is_wanted = "access" in topics or any(slot.topics & topics for slot in press.here.open_slots)
    return bool(topics) * press.focus * (1 if is_wanted else 0.7)


@feature
def has_an_address_like_the_goal(press: Press) -> float:
    """An address is seldom translated or reworded."""
    here, new = press.here, _new_in_its_address(press)
    remembered = " ".join(" ".join((move.place, *move.writes)) for move in here.memory.moves)
    shared = new & (here.aim.cues | set(words(remembered)) - set(words("post put patch delete")))
    return bool(shared) or 0.6 * bool(
        lexicon.means("topics", " ".join(new)) & here.aim.topics - {"item"}
    )


@feature
def may_uncover_what_is_wanted(press: Press) -> float:
    control, view = press.control, press.here.view
    wanted = [each for each in press.wanted if each.frame == control.frame]
    if control.opens:
        holds = any(control.opens in each.lineage for each in wanted)
        return holds and not any(control.opens in each.lineage for each in view.usable)
    if control.navigates or control.submits or control.role == "text" or not wanted:
        return 0
    toggles = may_open_more(press) or any(each.anchor == control.name != "" for each in wanted)
    apart = min(len(control.lineage) - control.closeness(each) for each in wanted)
    return {0: 1, 1: 0.95, 2: 0.6}.get(apart, 0.3) * (
        0.6 if control.role == "tab" else 1 if toggles else 0.4
    )


@feature
def may_open_more(press: Press) -> float:
    control = press.control
    opens = control.popup or control.expanded is False or control.role in ("tab", "combobox")
    return (
        opens
        or control.name.endswith(("…", "..."))
        or (">tr>" in control.shape and lexicon.steers(press.said, "review")) * press.focus
        or lexicon.steers(press.said, "menu") * press.focus
    )


@feature
def leads_to_settings(press: Press) -> float:
    is_about_people = press.here.aim.topics & {"access", "person", "group"}
    said = f"{press.said} {' '.join(_new_in_its_address(press))}"
    return lexicon.steers(said, "settings") * (1.3 if is_about_people else 0.9) * press.focus


@feature
def leads_to_a_part_of_the_thing(press: Press) -> float:
    link, view = press.control, press.here.view
    is_below = link.navigates and View(link.href).place.startswith(view.place.rstrip("/") + "/")
    return press.here.is_on_its_page and (
        link.role == "tab" or (is_below and not view.ids_added_by(link))
    )


@feature
def edits_the_thing(press: Press) -> float:
    here, control = press.here, press.control
    if lexicon.means("acts", press.said) != {"edit"} or here.entered:
        return 0
    is_its_property = here.aim.cues.intersection(words(control.anchor)) and not here.binds(control)
    is_wanted = here.open_slots and here.memory.needed - here.progress.bound.keys() - press.unmet
    return (
        (here.is_on_its_page or bool(press.unmet))
        * (1.2 if is_its_property else 1 if is_wanted else 0.5)
        * press.focus
    )


@feature
def shows_more_rows(press: Press) -> float:
    control, here = press.control, press.here
    turned = [t.step.control for t in here.trail if t.step.purpose is Purpose.TURNS_THE_PAGE]
    if control.name.isdecimal():  # the current page's number may be plain text
        current = max((int(c.name) for c in turned if c and c.name.isdecimal()), default=1)
        is_alone = control.column or len(control.anchor) > 3
        turns = (
            int(control.name) == current + 1 and not is_alone and str(current) in here.view.texts
        )
    else:
        points_right = "right" in words(press.said) and not _ARROWS.isdisjoint(words(press.said))
        turns = (points_right or lexicon.steers(press.said, "onward")) and not control.column
    things = [slot for slot in here.open_slots if not (slot.family or here.memory.is_a_value(slot))]
    is_missed = any(not here.shows(slot) for slot in things or here.open_slots)
    return turns * is_missed * (1.1 if turned else 0.85 if things else 0.6)


@feature
def led_to_the_goals_words_before(press: Press) -> float:
    seen, here = press.atlas.get(press.control.href, frozenset()), press.here
    things = (slot.value for slot in here.open_slots if not (slot.family or slot.value.isdigit()))
    if any(were_seen := [set() < set(words(value)) <= seen for value in things]):
        return mean(were_seen) ** 2
    return max(0, 2 * len(seen & here.aim.words) / (len(here.aim.words) or 1) - 1) * 0.7


@feature
def led_to_nothing_before(press: Press) -> float:
    return press.control.href in press.atlas and not led_to_the_goals_words_before(press)


@feature
def says_the_opposite(press: Press) -> float:
    """ "Sharing" only names a place, and is where a share is revoked."""
    control, stance = press.control, press.here.stance(press.control)
    only_opens = control.navigates or control.expanded is False or control.tag == "summary"
    is_a_label = control.role in ("combobox", "tab") or (only_opens and not stance.backs_out)
    is_a_label |= control.label.endswith("ing") and not (control.submits or stance.backs_out)
    return stance.against * (0.15 if is_a_label else 1)


@feature
def says_another_act(press: Press) -> float:
    stance = press.here.stance(press.control)
    return bool(stance.objection) and not (stance.against or stance.names_it or press.control.popup)


@feature
def is_open_already(press: Press) -> float:
    control, here = press.control, press.here
    pages = (here.view.url, *(taken.before.url for taken in here.unsent))
    is_no_page = control.href and not control.href.startswith(("http", "javascript:"))
    return bool(
        control.current
        or control.expanded
        or is_no_page
        or (control.navigates and control.href in pages)
    )


@feature
def stands_in_running_text(press: Press) -> float:
    """Help pages speak of everything, and do nothing."""
    control = press.control
    is_prose = max(len(control.anchor.split()), len(control.name.split())) > 6
    return control.navigates and is_prose and not (control.column or press.here.binds(control))


@feature
def only_sorts(press: Press) -> float:
    return ">th" in press.control.shape and not press.control.column and not press.unmet


@feature
def opens_a_list_for_nothing(press: Press) -> float:
    """In a form, an argument opens its own list."""
    control, here = press.control, press.here
    is_a_field = control.role == "combobox" or opens_a_list(control, here.view)
    is_asked_for = echoes_the_goal(press) or says_the_verb(press)
    return is_a_field and bool(control.form or control.dialog) and not is_asked_for


@feature
def leaves_what_was_entered(press: Press) -> float:
    control, here = press.control, press.here
    if not here.entered:
        return 0
    only_selected = here.has_only_ticked_rows
    if control.navigates:
        return not (control in here.fresh or (only_selected and here.stance(control).names_it))
    is_near = here.belongs_to_entered(control) or control in here.fresh or control.role == "tab"
    has_its_own = any(field.form and here.view.has_submit(field) for field in here.entered)
    is_loose = here.stance(control).plain or opens_a_list(control, here.view) or only_selected
    return not (is_near or press.unmet or (is_loose and not (control.form or has_its_own)))


@feature
def leaves_the_things_page(press: Press) -> float:
    control, here = press.control, press.here
    is_away = control.navigates and not (press.unmet or leads_to_a_part_of_the_thing(press))
    is_about_it = (
        set(View(control.href).segments) & set(here.view.segments[1:])
        and not control.frames_the_page
    )
    return here.is_on_its_page and (
        (is_away and not is_about_it) or (control.in_banner and control.popup)
    )


@feature
def leads_to_something_unnamed(press: Press) -> float:
    control, view = press.control, press.here.view
    is_data = bool(control.column) or bool(view.ids_added_by(control))
    return is_data and not (press.here.binds(control) or control.in_navigation)


@feature
def would_send_too_soon(press: Press) -> float:
    control, here, stance = press.control, press.here, press.here.stance(press.control)
    has_fields = control.form in here.view.forms_with_fields and (control.form or control.dialog)
    sends = control.submits or (stance.commits and control.role == "button" and not control.popup)
    leads_on = (
        stance.advances
        or lexicon.steers(press.said, "search")
        or (here.last and here.last.step.arms and here.last.step.op == "select")
    )
    is_a_part = stance.names_it and here.belongs_to_entered(control)
    return bool(sends and has_fields and not (press.is_told or leads_on)) * (
        0.6 if is_a_part else 1
    )


@feature
def has_nothing_to_send(press: Press) -> float:
    """A form is not to be saved as it stands."""
    control, here, stance = press.control, press.here, press.here.stance(press.control)
    saves = stance.commits and not (
        stance.advances or (stance.names_it and "edit" not in here.aim.acts)
    )
    return saves and not (
        here.progress.inputs or here.progress.armed or control.navigates or control in here.fresh
    )


@feature
def comes_before_the_verb(press: Press) -> float:
    """ "Choose", and then "Save"."""
    here, stance = press.here, press.here.stance(press.control)
    if here.progress.armed or stance.names_it or not (stance.commits and here.entered):
        return 0
    others = (c for c in here.buttons_of(here.entered[-1]) if not (c.state or c.submits))
    return any(here.stance(c).names_it and here.stance(c).plain for c in others)


def _new_in_its_address(press: Press) -> set[str]:
    if not press.control.navigates:
        return set()
    there, here = (urlsplit(url)[2:] for url in (press.control.href, press.here.view.url))
    return (
        set(words(unquote(" ".join(there)))) - set(words(unquote(" ".join(here)))) - lexicon.FILLER
    )
