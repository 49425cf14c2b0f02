"""What must be true of sharing, however it is done."""

from testdriver import UseCase

sharing = UseCase("Sharing", provenance="agent-from-spec", source="docs/lab.md")


@sharing.claim
def can_read(state, who):
    assert state.enforcement[who]["read"] == 200


@sharing.claim
def cannot_read(state, who):
    assert state.enforcement[who]["read"] == 403


@sharing.claim
def cannot_write(state, who):
    assert state.enforcement[who]["write"] == 403


def new_entries(state):
    entries = state.record["audit"][len(state.before.record["audit"]) :]
    return [(entry["actor"], entry["action"], entry["outcome"]) for entry in entries]


@sharing.claim
def is_audited(state, actor, action):
    assert new_entries(state) == [(actor, action, "done")]


@sharing.claim
def refusal_is_audited(state, actor, action):
    assert new_entries(state) == [(actor, action, "refused")]


@sharing.invariant
def enforcement_matches_record(state):
    plan = state.record["documents"]["Plan"]
    granted = {plan["owner"], *plan["grants"]} & set(state.enforcement)
    readers = {name for name, can in state.enforcement.items() if can["read"] == 200}
    assert readers == granted


@sharing.invariant
def other_tenants_see_nothing(state):
    assert state.enforcement["mallory"] == {"read": 403, "write": 403}
