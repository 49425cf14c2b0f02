"""The vectors as scenarios. CONTRACT_URL names the subject; without it, the lab is started."""

import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path

import httpx
from claims import acts_are_recorded, refusals_are_recorded, sharing

from testdriver import Actor, Mutant, Scenario, free_port, serve
from testdriver.contract import ContractWorld, operation

DATA = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))
LAB_MUTANTS = {
    "M105": "what_was_executed_had_been_granted",
    "M68": "what_was_granted_works",
    "M05": "no_access_without_a_grant",
    "M16": "scope_is_never_wider_than_granted",
    "M92": "delegation_never_widens",
    "M67": "only_a_delegable_grant_is_passed_on",
    "M93": "delegation_ends_with_its_source",
    "M91": "an_expired_grant_stops_access",
    "M99": "grants_stay_within_the_tenant",
    "M94": "every_advertised_operation_works",
    "M95": "an_answer_never_crosses_principal",
    "M96": "an_answer_never_crosses_revision",
    "M97": "an_answer_never_crosses_policy",
    "M98": "an_answer_never_reaches_someone_revoked",
    "M66": "refusals_are_recorded",
    "M18": "acts_are_recorded",
}


def switch_on(name):
    def apply(world):
        url = httpx.URL(world.base_url).join("/_lab/mutations")
        world.client.post(url, json=[name]).raise_for_status()

    return apply


class Subject(ContractWorld):
    mutants = [
        Mutant(name, apply=switch_on(name), caught_by=claim)
        for name, claim in LAB_MUTANTS.items()
        if "CONTRACT_URL" not in os.environ
    ]

    def launch(self):
        if "CONTRACT_URL" in os.environ:
            return nullcontext()
        port = str(httpx.URL(self.base_url).port)
        return serve([sys.executable, "-m", "testdriver_lab", "--port", port], url=self.base_url)


def has_read(record, by, doc):
    done = {"actor": by, "operation": "read", "doc": doc, "who": None, "outcome": "done"}
    return record["log"][-1:] == [done]


def level_of(record, doc, who):
    return record["documents"][doc]["grants"].get(who, {}).get("level")


EFFECTS = {
    "share {doc} with {who} to {level}": lambda record, doc, who, level: (
        level_of(record, doc, who) == level
    ),
    "revoke {who} from {doc}": lambda record, doc, who: level_of(record, doc, who) is None,
    "read {doc}": has_read,
    "write {body} in {doc}": lambda record, doc, body: record["documents"][doc]["body"] == body,
    "redact {doc}": lambda record, doc: record["documents"][doc]["redacted"],
    "wait {ticks} ticks": lambda record, ticks: record["clock"] >= ticks,
}
ACTIONS = {goal.split()[0]: operation(goal, effect) for goal, effect in EFFECTS.items()}
ACTORS = {name: Actor(name) for name in DATA["seed"]["users"]}


def step(entry):
    name, kind = entry["actor"], entry["operation"]
    actor, given = ACTORS[name], {"by": name, **entry["arguments"]}
    if entry["outcome"] == "refused":
        return actor.attempts(ACTIONS[kind], **given).then(refusals_are_recorded(name, kind))
    done = actor.does(ACTIONS[kind], **given)
    return done if kind == "wait" else done.then(acts_are_recorded(name, kind))


url = os.environ.get("CONTRACT_URL") or f"http://127.0.0.1:{free_port()}/contract"
subject = Subject(url, DATA["seed"])
scenarios = [
    Scenario(
        sharing, world=subject, actors=list(ACTORS.values()), steps=list(map(step, steps)), id=name
    )
    for name, steps in DATA["vectors"].items()
]
