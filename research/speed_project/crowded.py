"""Three actions on a page with very many controls, so that the page outweighs starting up."""

import os

from testdriver import Action, Actor, Scenario, UseCase, World


class Members(World):
    base_url = os.environ["CROWDED_URL"]

    def reset(self):
        self.client.delete("/_revoked")

    def record(self):
        return {"revoked": self.client.get("/_revoked").json()}


revoke = Action("Revoke {who}", effect=lambda record, who: who in record["revoked"])
revoking = UseCase("Revoking", provenance="spec")


@revoking.claim
def was_the_last(state, who):
    assert state.record["revoked"] == [*state.before.record["revoked"], who]


ann = Actor("ann")
crowded = Scenario(
    revoking,
    world=Members(),
    actors=[ann],
    steps=[
        ann.does(revoke, who=who).then(was_the_last(who=who))
        for who in ("user42", "user256", "user420")
    ],
)
