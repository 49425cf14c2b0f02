"""Why an action cannot go on. The messages are for the person who will read the report."""


class Stuck(Exception):
    """It could not be done."""


class NotFound(Stuck):
    """A search ended with nothing sent."""


class Doubt(Stuck):
    """Rule 4: the surface itself looks wrong."""


class Unreachable(Stuck):
    """Rule 3: the control is there, and a person could not use it."""

    def __init__(self, problem: str, state: str = "") -> None:
        super().__init__(problem)
        self.state = state
