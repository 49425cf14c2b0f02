"""One step, whose goal research.unseen fills in. The record is how often an episode has ended."""

import os

from testdriver import Action, Actor, Scenario, UseCase, World


class Pages(World):
    base_url = os.environ["MINIWOB_URL"]

    def reset(self):
        self.client.post("/_test/reset").raise_for_status()

    def record(self):
        return self.client.get("/_test/state").json()


# The effect must not know the reward, or a rehearsal could try answers until one was right.
solve = Action("Solve the task", effect=lambda record: record["ends"] > 0)
tasks = UseCase("MiniWoB++", provenance="spec")


@tasks.claim
def has_ended_once(state):
    assert state.record["ends"] == 1


user = Actor("user")
episode = Scenario(
    tasks, world=Pages(), actors=[user], steps=[user.does(solve).then(has_ended_once)]
)
