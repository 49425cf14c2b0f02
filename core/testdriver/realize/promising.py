"""How likely a click is to lead on toward the goal, and why."""

from collections.abc import Iterator
from urllib.parse import unquote, urldefrag, urlsplit

from testdriver.realize import lexicon
from testdriver.realize.aim import Stance
from testdriver.realize.brief import SURE, Slot
from testdriver.realize.control import Control
from testdriver.realize.dropdowns import as_chooser, fields_behind
from testdriver.realize.fingerprints import DOUBTFUL
from testdriver.realize.openers import (
    is_a_new_command,
    is_new_where_an_opener_was,
    is_the_menu_of_new_things,
)
from testdriver.realize.paging import turns_the_page, turns_the_page_again
from testdriver.realize.scene import Scene
from testdriver.realize.text import fit, overlap, whole_words, without_placeholders, words
from testdriver.realize.trail import Reason
from testdriver.realize.uncovering import has_a_field_out_of_sight, uncovers
from testdriver.realize.view import View


def promise_of(scene: Scene, control: Control, hidden: list[Control]) -> tuple[float, str]:
    stance, aim = scene.stance(control), scene.aim
    said = aim.said_by(control)
    binds = scene.row_bindings(control)
    if control.navigates and not stance.objection and scene.memory.leads_as_before(control):
        if not scene.missing(control, binds) and (stance.names_it or not binds):
            return 0.92, "it leads where a remembered link led"
    is_a_list = control.role == "combobox" or (control.popup and bool(control.form))
    if stance.objection and (is_a_list or fields_behind(scene, control)):
        stance = Stance() if not aim.objects_to(control.name) else stance  # a label, no command
    harsh = stance.names_it and aim.takes_away
    risky = stance.dangerous or (
        harsh and (stance.spare or (binds and not _may_ask(scene, control)))
    )
    if (
        risky
        or (control.role == "clickable" and _is_another_field(scene, control))
        or control.expanded
        or stance.backs_out
        or (stance.objection and control.submits)
        or _leads_nowhere(scene, control)
    ):
        return 0, ""
    unbound = {name: b for name, b in binds.items() if name not in scene.progress.bound}
    named = max((scene.slots[name].named_by(control.name) for name in unbound), default=0)
    if 0 < named < min((b.fit for b in unbound.values()), default=0) and control.role != "text":
        named = 0  # "Options for Bob Stone", in a row that says more
    if named and not scene.progress.written:
        promise = {"text": 0.6, "link": 0.95}.get(control.role, 0.8) - 0.1 * (named < 1)
        promise = 0.5 if control.role == "text" and control.anchor else promise
        promise -= 0.45 * scene.memory.lookalikes.may_lead_to_another(control, unbound)
        return (promise if named >= SURE else promise - 0.5), f"it names {', '.join(unbound)}"
    opener = scene.last and scene.last.step
    listing = (
        opener
        and opener.control
        and (opener.control.role == "combobox" or opener.why is Reason.OPENS_A_LIST)
    )
    is_option = (
        listing
        and control in scene.fresh
        and control.role in ("option", "clickable")
        and not control.popup
    )
    is_option = is_option or (control.role == "option" and not (binds or control.popup))
    if control.role == "text" or named or (is_option and not stance.names_it):
        return 0, ""
    options = [*_reasons(scene, control, said, hidden)]
    if unbound:
        weak = min(binding.fit for binding in unbound.values()) < DOUBTFUL
        general, reason = max(options, default=(0.2, ""))
        if control.navigates and control.name.lstrip("#").isdigit():
            general = max(general, 0.5)  # the row's number leads to its page
        reason = (
            reason if reason is Reason.OPENS_A_LIST else f"it is in the row of {', '.join(unbound)}"
        )
        if control.navigates and not named and _is_a_name(scene, said):
            general = min(general, 0.25)  # it leads to something else that the row mentions
        surest = 0.96 if stance.names_it or reason is Reason.OPENS_A_LIST else 0.92
        options.append((min(surest, general + 0.35) - 0.4 * weak, reason))
    promise, why = max(options, default=(0.0, ""))
    if any(reason is Reason.OPENS_A_LIST and odds > 0.6 for odds, reason in options):
        why = Reason.OPENS_A_LIST
    if control in scene.fresh and promise:
        promise = min(0.97, promise + 0.08)
    return promise, why


def _is_a_name(scene: Scene, said: str) -> bool:
    unknown = lexicon.unknown_words(said, "acts", "steering", "topics") - scene.aim.words
    return len(unknown) > 1


def _is_another_field(scene: Scene, chip: Control) -> bool:
    return not scene.row_bindings(chip) and scene.memory.knows_label(chip.beside) is False


def _may_ask(scene: Scene, control: Control) -> bool:
    """ "Reject" in the right row may open a form for what is left to give, such as a reason."""
    left = [scene.slots[name] for name in scene.missing(control, scene.row_bindings(control))]
    if control.navigates:  # some links write, and that cannot be held back
        return bool(left) and all(map(_is_asked_for_last, left))
    return bool(left) and all(s.describes or _is_asked_for_last(s) for s in left)


def _is_asked_for_last(slot: Slot) -> bool:
    is_a_password = slot.kind == "secret" or lexicon.steers(slot.name, "password")
    return "body" in slot.topics or slot.value.isdigit() or is_a_password


def _reasons(
    scene: Scene, control: Control, said: str, hidden: list[Control]
) -> Iterator[tuple[float, str]]:
    stance, aim = scene.stance(control), scene.aim
    yield from as_chooser(scene, control)
    if stance.advances and not stance.commits and scene.belongs_to_entered(control):
        promise = 0.62 if _leaves_a_list_unopened(scene, control) else 0.9
        yield 0.31 if _keeps_each_step(scene) else promise, Reason.GOES_ON
    elif stance.advances and not stance.commits and scene.open_slots and _is_in_a_form(control):
        yield 0.8, Reason.GOES_ON  # a wizard may begin with a step that asks for nothing
    saves = stance.commits and control.role == "button" and control.form and not control.popup
    if (control.submits or saves) and _has_fields(scene, control):
        return  # sending a form is never just looking
    cues = aim.words.union(*(slot.cues for slot in scene.open_slots))
    topics = lexicon.means("topics", said)
    astray = len(lexicon.unknown_words(said, "topics", "steering", "acts") - cues)
    astray += len(topics - aim.topics - {"item"})
    # A row that no argument names is about something else, whatever its links say.
    astray += 2 * _is_data(scene, control)
    astray += 3 * (aim.takes_away and "create" in lexicon.means("acts", said))
    doubt = 0.2 * min(astray, 3)
    has_words = aim.has_words(control)
    if scene.belongs_to_entered(control) and (stance.names_it or stance.commits):
        doubt += 0.2  # the form's own button is tried after its dropdowns
    if stance.names_it and not stance.objection:
        yield 0.88 - 1.5 * doubt - 0.45 * bool(topics - aim.topics), "it names the goal"
    if aim.creation and words(said) == (aim.creation,):
        yield 0.9, "it lists what the goal makes"
    if is_the_menu_of_new_things(scene, control):
        yield 0.8, "it may offer to make what the goal adds"
    if aim.creation and _is_icon_by_the_title(scene, control):
        yield 0.7, "it stands by the title of what the goal makes"
    remembered = [scene.memory.moves[i].target for i in scene.memory.pending]
    recalled = [overlap(words(without_placeholders(t.name)), words(said)) for t in remembered if t]
    if max(recalled, default=0) >= 0.5:
        yield 0.8 - doubt / 2, "it is worded like a remembered control"
    is_out = control.navigates and (stance.objection or _is_data(scene, control))
    if not is_out and scene.memory.stands_in(scene.view, control):
        exactly = scene.memory.stands_in(scene.view, control, exactly=True)
        yield (
            0.86 - 0.12 * (not exactly) - 0.2 * bool(stance.objection),
            "it stands where a remembered control stood",
        )
    if not _is_data(scene, control) and scene.memory.leads_to_its_page(control, scene.view):
        yield (
            0.6 if control.anchor and not control.in_navigation else 0.89,
            "it leads to a remembered page",
        )
    if not stance.objection and is_a_new_command(scene, control):
        yield 0.66, "it is a new command of that thing's"
    opener = scene.last and scene.last.step
    if opener and opener.rung == "relocate" and control.in_menu and control in scene.fresh:
        yield 0.6 - 0.1 * bool(stance.objection), "a remembered opener has become its menu"
    if is_new_where_an_opener_was(scene, control):
        yield 0.78 - 0.06 * bool(stance.objection), "it is new, where a remembered opener has gone"
    if any(fit(said, spelling) for spelling in aim.spellings):
        yield 0.85, "the vocabulary names it"
    echoes = bool((cues - {aim.verb}) & set(words(said))) or aim.is_noun_in(said)
    commands = stance.objection and control.href and not _is_a_heading(said, scene)
    if (echoes or topics & aim.topics) and not commands:
        wanted = "access" in topics or any(slot.topics & topics for slot in scene.open_slots)
        yield 0.55 + 0.2 * wanted + 0.1 * echoes - doubt / 2, "its subject is the goal's"
    if control.navigates and not is_out:
        yield from _by_address(scene, control, cues)
    if not (stance.objection and not hidden) and uncovers(scene, control, hidden):
        yield 0.87, "it may uncover what is wanted"
    if scene.edits_a_property(control) and scene.open_slots:
        yield 0.94 if scene.asks_for(control.anchor) else 0.72, "it changes a property"
    if scene.is_on_its_page and not scene.entered and _is_plain_edit(scene, said):
        unseen = any(has_a_field_out_of_sight(scene, slot) for slot in scene.open_slots)
        yield 0.93 if unseen else 0.84, "what the page is about may be changed there"
    opens = control.popup or control.expanded is False or control.role == "tab"
    opens = opens or (control.name.endswith(("…", "...")) and control.role == "button")
    settings = lexicon.steers(said, "settings")
    if opens or settings or lexicon.steers(said, "menu") or "edit" in lexicon.means("acts", said):
        nearness = max((control.closeness(h) / (len(h.lineage) or 1) for h in hidden), default=0)
        yield 0.55 + 0.4 * nearness + 0.1 * settings - doubt / (1 + bool(opens)), "it may open more"
    if scene.open_slots and turns_the_page(scene, control) and not (astray and has_words):
        yield 0.9 if turns_the_page_again(scene, control) else 0.72, Reason.SHOWS_MORE_ROWS
    if not (_is_data(scene, control) or (stance.objection and not control.href)):
        yield 0.25 - 0.05 * control.in_navigation, "nothing better is left"


def _keeps_each_step(scene: Scene) -> bool:
    """Then to hold the next one back would lose a page that cannot be opened again."""
    return any(taken.writes and taken.step.why is Reason.GOES_ON for taken in scene.trail)


def _leaves_a_list_unopened(scene: Scene, button: Control) -> bool:
    lists = (c for c in scene.view.usable if c.role == "combobox" and c.form == button.form)
    return bool(scene.open_slots) and any(not (c.value or scene.was_used(c)) for c in lists)


def _by_address(scene: Scene, link: Control, cues: frozenset[str]) -> Iterator[tuple[float, str]]:
    """An address is seldom translated or reworded, and says more than an icon does."""
    if scene.view.ids_added_by(link) - scene.memory.old_write.ids:
        if not scene.row_bindings(link) and (not link.in_navigation or scene.memory.old_write.ids):
            return  # it leads to one of those things, and not to the one that is meant
    new = set(words(unquote(link.href))) - set(words(unquote(scene.view.url)))
    if scene.is_on_its_page and View(link.href).place.startswith(scene.view.place):
        yield 0.5, "it leads to a part of this thing"
    if new & scene.memory.address_words and not scene.view.ids_added_by(link):
        yield 0.8, "its address is like a remembered one"
    subject = {word for word in new & cues if not lexicon.means("acts", word) & scene.aim.acts}
    acts = lexicon.means("acts", " ".join(new))
    if subject - {scene.aim.verb} and not acts - scene.aim.acts:
        yield 0.58 + 0.2 * bool(acts), "its address names the goal's subject"
    elif any(_is_a_heading(word, scene) for word in whole_words(link.href.rpartition("/")[2])):
        yield 0.7, "its address names the goal's subject"
    elif not acts and (lexicon.steers(" ".join(new), "settings") or "dashboard" in new):
        yield 0.74 if len(new) == 1 else 0.5, "it leads to where things are managed"


def _is_a_heading(word: str, scene: Scene) -> bool:
    """ "Sharing" is where shares are kept, and does not share anything."""
    return word.endswith("ing") and bool(lexicon.means("topics", word) & scene.aim.topics)


def _is_icon_by_the_title(scene: Scene, control: Control) -> bool:
    mute = control.role == "button" and not (control.name or control.anchor)
    return mute and any(words(piece) == (scene.aim.creation,) for piece in control.line)


def _is_plain_edit(scene: Scene, said: str) -> bool:
    bare = not lexicon.unknown_words(said, "acts") - scene.aim.words
    wanted = bool(scene.open_slots or scene.aim.outcome)
    return wanted and bare and lexicon.means("acts", said) == {"edit"}


def _is_in_a_form(control: Control) -> bool:
    return bool(control.form or control.dialog) and not (control.navigates or control.in_navigation)


def _is_data(scene: Scene, control: Control) -> bool:
    """Something in a table of things, of which the arguments name another."""
    listed = ">tr>" in control.shape and bool(control.column) and not control.in_navigation
    return (listed or scene.view.is_in_every_row(control)) and not scene.row_bindings(control)


def _only_rearranges(scene: Scene, control: Control) -> bool:
    """A link to this very page with another query sorts or filters what is already here."""
    there, here = urlsplit(control.href), urlsplit(scene.view.url)
    same_page = bool(there.query) and there.path == here.path and not there.fragment
    return same_page and control.tag == "a" and ">th" in control.shape


def _has_fields(scene: Scene, control: Control) -> bool:
    return any(
        c.form == control.form and c.family != "press" and c.shown for c in scene.view.controls
    )


def _leads_nowhere(scene: Scene, control: Control) -> bool:
    if not control.href or control.href.startswith("javascript:"):
        return False
    here = urldefrag(scene.view.url)
    same_page = control.href == here.url or (control.href == scene.view.url and bool(here.fragment))
    came_from = any(control.href == taken.before.url for taken in scene.trail) and not any(
        taken.writes or taken.step.op != "click" for taken in scene.trail
    )
    return (
        same_page
        or came_from
        or _only_rearranges(scene, control)
        or not control.href.startswith("http")
    )
