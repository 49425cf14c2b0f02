"""Names each of a scenario's secrets by what it is for, which is the same on every machine."""

from collections.abc import Iterator

from testdriver.evidence.redaction import keep_typed, name_secrets
from testdriver.evidence.run import Paths, step_name
from testdriver.intent.actor import revealed
from testdriver.intent.scenario import Scenario
from testdriver.realize.words.arguments import spread


def name_the_secrets_of(scenario: Scenario) -> None:
    names: dict[str, str] = {}
    for name, value in _values(scenario):
        if isinstance(value := revealed(value), str):
            names.setdefault(value, name)
    name_secrets(names)


def keep_passwords_secret(scenario: Scenario, paths: Paths) -> None:
    """The arguments that a path types into a password field, before they are shown anywhere."""
    for number, step in enumerate(scenario.steps, 1):
        remembered = paths.paths.get(step_name(number))
        typed = {
            m.value
            for m in (remembered.path.moves if remembered else ())
            if m.safeguard == "password"
        }
        for name, value in spread(step.arguments).items():
            if f"{{{name}}}" in typed and isinstance(value, str):
                keep_typed(value)


def _values(scenario: Scenario) -> Iterator[tuple[str, object]]:
    for actor in scenario.actors:
        for part in ("password", "totp", "username") if actor.login else ():
            yield f"{part} of {actor.name}", getattr(actor.login, part)
        for header, value in actor.headers.items():
            yield f"{header} of {actor.name}", value
            yield f"token in {header} of {actor.name}", str(revealed(value)).rpartition(" ")[2]
    for number, step in enumerate(scenario.steps, 1):
        for given in (step.arguments, *(claim.arguments for claim in step.claims)):
            yield from ((f"{name} of step {number}", v) for name, v in spread(given).items())
