"""Alice owns a document, grants bob READ, and revokes it: over HTTP, in the browser, and across."""

from lab_world import PLAN, Lab, in_a_browser, with_a_token
from sharing_claims import (
    can_read,
    cannot_read,
    cannot_write,
    is_audited,
    refusal_is_audited,
    sharing,
)

from testdriver import Action, Actor, Scenario

SHARE = "Share {doc} with {who} with {level} permission"
REVOKE = "Revoke {who}'s access to {doc}"


def is_shared(record, doc, who, level):
    return record["documents"][doc]["grants"].get(who, {}).get("level") == level


def is_revoked(record, doc, who):
    return who not in record["documents"][doc]["grants"]


def show_sharing(page, doc, who, level):
    page.get_by_role("link", name=doc, exact=True).click()
    page.get_by_label("Person").fill(who)
    page.get_by_label("Permission").select_option(level)
    page.get_by_role("button", name="Share", exact=True).click()


# With a goal alone the way is discovered. A demo shows it once. A call goes over HTTP.
share = Action(SHARE, effect=is_shared)
revoke = Action(REVOKE, effect=is_revoked)
share_as_shown = Action(SHARE, effect=is_shared, demo=show_sharing)
share_by_api = Action(
    SHARE,
    effect=is_shared,
    call=lambda session, who, level: session.put(f"{PLAN}/grants/{who}", json={"level": level}),
)
revoke_by_api = Action(
    REVOKE,
    effect=is_revoked,
    call=lambda session, who: session.delete(f"{PLAN}/grants/{who}"),
)
edit_by_api = Action(
    "Change the text of {doc} to {text}",
    effect=lambda record, doc, text: record["documents"][doc]["body"] == text,
    call=lambda session, text: session.put(PLAN, json={"body": text}),
)

lab = Lab()
onlookers = [with_a_token("carol"), with_a_token("mallory"), Actor("anyone")]


def grants(alice, action):
    return alice.does(action, doc="Plan", who="bob", level="read").then(
        can_read(who="bob"),
        cannot_write(who="bob"),
        cannot_read(who="carol"),
        is_audited(actor="alice", action="share"),
    )


def revokes(alice, action):
    return alice.does(action, doc="Plan", who="bob").then(
        cannot_read(who="bob"),
        is_audited(actor="alice", action="revoke"),
    )


def oversteps(bob):
    return [
        bob.attempts(edit_by_api, doc="Plan", text="Mine now").then(
            refusal_is_audited(actor="bob", action="write")
        ),
        bob.attempts(share_by_api, doc="Plan", who="carol", level="read").then(
            cannot_read(who="carol")
        ),
    ]


alice, bob = with_a_token("alice"), with_a_token("bob")
over_http = Scenario(
    sharing,
    world=lab,
    actors=[alice, bob, *onlookers],
    steps=[grants(alice, share_by_api), *oversteps(bob), revokes(alice, revoke_by_api)],
)

alice = in_a_browser("alice")
in_the_browser = Scenario(
    sharing,
    world=lab,
    actors=[alice, bob, *onlookers],
    steps=[grants(alice, share), revokes(alice, revoke)],
)

bob = in_a_browser("bob")
across_both = Scenario(
    sharing,
    world=lab,
    actors=[alice, bob, *onlookers],
    steps=[grants(alice, share_as_shown), *oversteps(bob), revokes(alice, revoke_by_api)],
)
