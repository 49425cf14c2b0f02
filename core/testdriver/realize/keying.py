"""Proposals that finish the action with a key, where no button does."""

from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import words
from testdriver.realize.traffic import everything
from testdriver.realize.trail import Step


def propose_keys(scene: Scene) -> list[Proposal]:
    return _by_enter(scene) + _by_leaving(scene)


def _by_enter(scene: Scene) -> list[Proposal]:
    """A form that never had a button. Where one is remembered, Enter would be a way around it."""
    fields = [field for field in scene.entered if field.editable and field.tag == "input"]
    if not fields or scene.missing(fields[-1], {}):
        return []
    field = fields[-1]
    if scene.memory.moves:
        told = "enter" in words(f"{field.placeholder} {field.anchor} {' '.join(field.line)}")[1:]
        if told and not (field.dialog or (scene.view.has_submit(field) and field.form)):
            step = Step("press", field, "Enter", why="its field says so")
            return [Proposal(step, 0.01, scene.memory.old_write.is_like)]
        return []
    if field.form and any(c.form == field.form and c.submits for c in scene.view.controls):
        return []
    if any(not scene.stance(button).objection for button in scene.buttons_of(field)):
        return []
    return [Proposal(Step("press", field, "Enter", why="its form has no button"), 0.5, everything)]


def _by_leaving(scene: Scene) -> list[Proposal]:
    """A field that has lost its button may save itself once it is left."""
    last = scene.last
    field = last and last.step.op == "fill" and last.step.binds and last.step.control
    if not (field and scene.memory.moves) or scene.missing(field, {}):
        return []
    if any(c.state for c in scene.presses if c.shown and field.closeness(c) == len(field.lineage)):
        return []
    step = Step("press", field, "Tab", why="its field may save itself when it is left")
    return [Proposal(step, 0.3, scene.memory.old_write.is_akin_to)]
