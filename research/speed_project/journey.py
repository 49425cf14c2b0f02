"""The journey that is timed: five people sign in through the form; one grants, then revokes."""

import os

from lab_world import Lab, in_a_browser
from sharing import grants, revoke, revokes, share
from sharing_claims import sharing

from testdriver import Scenario

lab = Lab()
actors = [in_a_browser(name) for name in ("alice", "bob", "carol", "dave", "mallory")]
journeys = [
    Scenario(
        sharing,
        world=lab,
        actors=actors,
        steps=[grants(actors[0], share), revokes(actors[0], revoke)],
        id=f"journey-{number}",
    )
    for number in range(int(os.environ.get("JOURNEYS", "1")))
]
