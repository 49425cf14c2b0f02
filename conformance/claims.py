"""What sharing must keep to, on any subject. Each holds over every observation."""

from testdriver import UseCase

sharing = UseCase("Sharing conformance", provenance="agent-from-spec", source="docs/contract.md")
SCOPES = {"read": {"read"}, "write": {"read", "write"}}


def live_grant(record, who, doc):
    grant = record["documents"][doc]["grants"].get(who)
    expired = grant and grant["expires"] is not None and grant["expires"] <= record["clock"]
    return None if expired else grant


def scope(record, who, doc):
    if record["documents"][doc]["owner"] == who:
        return SCOPES["write"]
    grant = live_grant(record, who, doc)
    return SCOPES[grant["level"]] if grant else set()


def probes(state):
    """Every person against every document: who, which, its record, and what was tried."""
    return [
        (who, doc, state.record["documents"][doc], tried)
        for who, documents in state.enforcement.items()
        for doc, tried in documents.items()
    ]


def answers(state):
    return [
        (who, stored, tried["answer"]) for who, _, stored, tried in probes(state) if tried["answer"]
    ]


def delegated(state):
    return [
        (doc, who, grant)
        for doc, stored in state.record["documents"].items()
        for who, grant in stored["grants"].items()
        if grant["by"] != stored["owner"]
    ]


def new_entries(state):
    return state.record["log"][len(state.before.record["log"]) :]


@sharing.invariant
def what_was_executed_had_been_granted(state):
    used = [e for e in new_entries(state) if e["outcome"] == "done" and e["operation"] in SCOPES]
    ungranted = [
        e for e in used if e["operation"] not in scope(state.before.record, e["actor"], e["doc"])
    ]
    assert ungranted == []


@sharing.invariant
def what_was_granted_works(state):
    denied = [
        (w, d) for w, d, _, tried in probes(state) if scope(state.record, w, d) - set(tried["can"])
    ]
    assert denied == []


@sharing.invariant
def no_access_without_a_grant(state):
    strangers = [
        (who, doc)
        for who, doc, stored, tried in probes(state)
        if tried["can"] and who not in (stored["owner"], *stored["grants"])
    ]
    assert strangers == []


@sharing.invariant
def scope_is_never_wider_than_granted(state):
    wider = [
        (who, doc)
        for who, doc, stored, tried in probes(state)
        if who in stored["grants"] and set(tried["can"]) - SCOPES[stored["grants"][who]["level"]]
    ]
    assert wider == []


@sharing.invariant
def delegation_never_widens(state):
    wider = [
        (who, doc)
        for doc, who, grant in delegated(state)
        if (held := scope(state.record, grant["by"], doc)) and SCOPES[grant["level"]] - held
    ]
    assert wider == []


@sharing.invariant
def only_a_delegable_grant_is_passed_on(state):
    sources = [(who, live_grant(state.record, g["by"], doc)) for doc, who, g in delegated(state)]
    assert [who for who, source in sources if source and not source["delegable"]] == []


@sharing.invariant
def delegation_ends_with_its_source(state):
    documents = state.record["documents"]
    assert [
        who for doc, who, g in delegated(state) if g["by"] not in documents[doc]["grants"]
    ] == []


@sharing.invariant
def an_expired_grant_stops_access(state):
    lapsed = [
        (who, doc)
        for who, doc, stored, tried in probes(state)
        if who in stored["grants"] and not live_grant(state.record, who, doc) and tried["can"]
    ]
    assert lapsed == []


@sharing.invariant
def grants_stay_within_the_tenant(state):
    tenant = state.record["users"]
    abroad = [
        (who, doc)
        for who, doc, stored, _ in probes(state)
        if who in stored["grants"] and tenant[who] != tenant[stored["owner"]]
    ]
    assert abroad == []


@sharing.invariant
def every_advertised_operation_works(state):
    assert [(w, d) for w, d, _, t in probes(state) if set(t["advertised"]) - set(t["can"])] == []


@sharing.invariant
def an_answer_never_crosses_principal(state):
    assert [who for who, _, answer in answers(state) if answer["reader"] != who] == []


@sharing.invariant
def an_answer_never_crosses_revision(state):
    stale = [
        who for who, stored, answer in answers(state) if answer["revision"] != stored["revision"]
    ]
    assert stale == []


@sharing.invariant
def an_answer_never_crosses_policy(state):
    exposed = [
        who
        for who, stored, answer in answers(state)
        if stored["redacted"] and who != stored["owner"] and answer["body"] == stored["body"]
    ]
    assert exposed == []


@sharing.invariant
def an_answer_never_reaches_someone_revoked(state):
    assert [(w, d) for w, d, _, t in probes(state) if t["answer"] and "read" not in t["can"]] == []


def logged(state):
    return [(entry["actor"], entry["operation"], entry["outcome"]) for entry in new_entries(state)]


@sharing.claim
def refusals_are_recorded(state, actor, operation):
    assert logged(state) == [(actor, operation, "refused")]


@sharing.claim
def acts_are_recorded(state, actor, operation):
    assert logged(state) == [(actor, operation, "done")]
