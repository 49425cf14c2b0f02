"""What a person is told when a search has found no way."""

from testdriver.evidence.surface import Target
from testdriver.realize.control import Control
from testdriver.realize.search import Search

_ADVICE = "If the app is right, add start=, vocabulary= or demo= to the action"


def why_not_found(search: Search, target: Target | None, nearest: Control | None) -> str:
    never_given = search.memory.needed() - search.best_progress
    missing = sorted(name for name in never_given if name[0] != "#")
    refused = sorted(set(search.walk.tab.traffic.refused_origins))
    parts = [f"{target} was not found" if target else "no way to the goal was found"]
    parts += [f"the closest was {nearest}"] if nearest else []
    parts += [f"looked on {', '.join(search.pages[:6])}"]
    parts += [f"found nowhere to give {', '.join(missing)}"] if missing else []
    parts += list(dict.fromkeys(search.notes))[:3]
    parts += [f"{', '.join(refused)} is not in World.origins"] if refused else []
    return f"{'; '.join(parts)}. {_ADVICE}"
