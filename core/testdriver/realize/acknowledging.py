"""The proposal that answers what a confirmation asks for."""

from testdriver.realize.fields import takes_new_password
from testdriver.realize.scene import Proposal, Scene
from testdriver.realize.text import fit
from testdriver.realize.trail import ACKNOWLEDGING, Step, is_acknowledgement


def acknowledgement(scene: Scene) -> Proposal | None:
    """A confirmation may want a box ticked, a name typed again, or the actor's password."""
    if not scene.progress.armed and not scene.progress.inputs:
        return None
    typed = [
        scene.slots[name].value
        for name, binding in scene.progress.bound.items()
        if binding.control and binding.control.type == "password"
    ]
    for control in scene.view.usable:
        if scene.missing(control, {}) or (control.value not in ("", "on") and control.editable):
            continue
        said = f"{control.name} {control.placeholder}"
        asked = scene.confirms(control) or scene.belongs_to_entered(control)
        value = ""
        if typed and takes_new_password(control):
            value = typed[0]
        elif control.type == "password" and (asked or typed):
            value = scene.brief.password
        elif (
            control.editable and asked and (is_acknowledgement(control) or scene.confirms(control))
        ):
            values = scene.brief.public.values()
            value = next((value for value in values if fit(said, value)), "")
        elif control.checked is False and asked and is_acknowledgement(control):
            return Proposal(Step("check", control, why=ACKNOWLEDGING), 0)
        if value:
            return Proposal(Step("fill", control, value, why=ACKNOWLEDGING), 0)
    return None
