"""One action, one path: what one scenario has found or repaired, the others try before searching.

A borrowed path is only ever replayed exactly. Where it does not fit, nothing has been written, and
the step goes on as if there had been none. Where it fits, it is reported as a new path, so a
missing effect is never blamed on the app.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path as Folder

from pydantic import ValidationError

from testdriver.evidence.concealing import revealed
from testdriver.evidence.record import digest
from testdriver.evidence.redaction import HIDDEN
from testdriver.evidence.run import Paths, Run
from testdriver.evidence.surface import Move, Path, Plan, Surface
from testdriver.files import walk
from testdriver.intent.action import Ref, Step
from testdriver.realize.path.matching import locate
from testdriver.realize.path.refitting import refitted
from testdriver.realize.realizer import Realizer
from testdriver.realize.text import fold, placeholders, route
from testdriver.realize.words.brief import Brief
from testdriver.review.baselines import FOLDER

_MOST_TRIES = 2


class SharedPaths:
    """The paths of a project's accepted runs: those of its files, and those since it began."""

    def __init__(self, root: Folder) -> None:
        self._root = root
        self._learned: list[Path] = []

    def learn(self, run: Run) -> None:
        """A path is passed on only once its run is accepted: a wrong repair must not spread."""
        if run.judgement.classification.accepted:
            self.lend(surface.path for surface in run.evidence.surfaces.values())

    def lend(self, paths: Iterable[Path]) -> None:
        self._learned[:0] = [path for path in paths if path.serves and path not in self._learned]

    def offers(self, own: Path | None) -> Iterator[Path]:
        """Newest first. To a step with a path, only repairs of that very path are offered.

        Any other would be a second route, which may go round a control that has broken (rule 3).
        """
        key = own.key if own else ""
        yield from (path for path in self._learned if key in ("", path.replaces))
        for text in (text for text in self._files if key.encode() in text):
            with suppress(ValidationError):  # its own scenario will report it
                paths = (each.path for each in Paths.model_validate_json(text).paths.values())
                yield from (path for path in paths if path.serves and key in ("", path.replaces))

    @cached_property
    def _files(self) -> list[bytes]:
        found = (
            file for here, _ in walk(self._root) for file in here.glob(f"{FOLDER}/*.path.json")
        )
        dated: list[tuple[float, bytes]] = []
        for file in found:
            with suppress(OSError):  # another process may be moving it
                dated.append((file.stat().st_mtime, file.read_bytes()))
        return [text.removeprefix(b"\xef\xbb\xbf") for _, text in sorted(dated, reverse=True)]


@dataclass(frozen=True)
class Borrower:
    """One step. `action` is a digest of what its action does, the same in every scenario."""

    shared: SharedPaths
    realizer: Realizer
    step: Step
    brief: Brief
    action: str

    def follow(self, own: Path | None, plan: Plan | None = None) -> Surface:
        """As `Realizer.follow`. None is borrowed beside a plan, or once one has been ruled out."""
        is_free = not (plan or self.realizer.terms.ruled_out)
        may_borrow = is_free and (own is None or (self.realizer.adapt and _writes_once(own)))
        tries: list[Surface] = []
        if not (may_borrow and self._borrow(own, tries)):
            tries.append(self.realizer.follow(self.brief, own, plan))
        return self._labelled(tries, own)

    def _borrow(self, own: Path | None, tries: list[Surface]) -> bool:
        """Adds to `tries`, and returns whether the last of them stands."""
        known = filter(_is_whole, map(revealed, self.shared.offers(own)))
        fitting = (path for path in known if path.serves == self._served_by(path))
        offers = list(islice(_distinct(fitting), _MOST_TRIES))
        exactly = replace(self.realizer, adapt=False)
        if own and offers:
            tries.append(first := exactly.follow(self.brief, own))
            if first.outcome != "unable" or self._has_written(first, own):
                return True
            offers = [path for path in offers if not self._goes_round(path, own, first.path)]
        for path in offers:
            tries.append(_as_borrowed(exactly.follow(self.brief, refitted(path, self.brief, own))))
            if tries[-1].outcome == "done" or self._has_written(tries[-1], path):
                return True
        return False

    def _has_written(self, surface: Surface, path: Path) -> bool:
        """Then there is no going back (rule 5). A move that failed halfway may have, too."""
        sent = (e for e in surface.requests if not e.held)
        routes = {f"{e.method} {route(e.path, self.brief.public)}" for e in sent}
        return any(m.writes for m in surface.path.moves) or bool(routes & {*path.moves[-1].writes})

    def _goes_round(self, offer: Path, own: Path, walked: Path) -> bool:
        """Whether it avoids a control that is still here, which only a search may judge."""
        pressed = {str(move.target) for move in offer.moves}
        if any(str(move.target) not in pressed for move in walked.moves if move.inert):
            return True
        owed = (move.target for move in own.moves[len(walked.moves) :] if move.target)
        view = self.realizer.session.tab.read()
        found = (locate(target, view, self.brief) for target in owed if str(target) not in pressed)
        return any(match and (match.exact or match.control.state) for match in found)

    def _served_by(self, path: Path) -> str:
        """Equal for the steps that `path` is right for, and empty if it is for this one alone."""
        brief, start = self.brief, placeholders(self.brief.start)
        pinned = {name: slot.value for name, slot in brief.slots.items()}
        # Where two arguments are alike, the path cannot have told them apart.
        are_distinct = len(set(map(fold, pinned.values()))) == len(pinned)
        if are_distinct and not any(move.op == "visit" for move in path.moves):
            pinned = {n: v for n, v in pinned.items() if not _stands_for_any(n, path, start)}
        if not _writes_once(path) or any(self._is_passing(name) for name in pinned):
            return ""
        kinds = {name: slot.kind for name, slot in brief.slots.items()}
        return digest(
            [self.action, brief.goal, brief.start, _plain(brief.vocabulary), kinds, pinned]
        )

    def _is_passing(self, name: str) -> bool:
        """A secret, a file's place or a made-up id has no business in a committed file."""
        is_ref = isinstance(self.step.arguments.get(name.partition(".")[0]), Ref)
        return is_ref or self.brief.slots[name].kind in ("secret", "file")

    def _labelled(self, tries: list[Surface], own: Path | None) -> Surface:
        *failed, last = tries
        path = last.path
        if last.outcome == "done" and not self.step.attempt:  # no effect vouches for an attempt's
            replaces = "" if own is None else own.replaces if own.key == path.key else own.key
            path = path.model_copy(update={"serves": self._served_by(path), "replaces": replaces})
        spent = {
            "seconds": sum(each.cost.seconds for each in tries),
            "retries": last.cost.retries + len(failed),
        }
        unsafe = (e for each in failed for e in each.requests if e.method != "GET")
        return last.model_copy(
            update={
                "path": path,
                "requests": (*unsafe, *last.requests),
                "cost": last.cost.model_copy(update=spent),
            }
        )


def _is_whole(path: Path) -> bool:
    """Not with the mark of a secret that only its own scenario knows: that would be typed."""
    return not any(HIDDEN in move.value + move.answer for move in path.moves)


def _writes_once(path: Path) -> bool:
    """With its last move, so that a path which stops short has changed nothing."""
    return bool(path.moves) and not any(move.writes for move in path.moves[:-1])


def _stands_for_any(name: str, path: Path, start: Collection[str]) -> bool:
    """Not so for an argument that was a default, a tick, or went by the app's own word for it."""
    uses = [move for move in path.moves if name in move.binds]
    return bool(uses or name in start) and all(name in _named_in(move) for move in uses)


def _named_in(move: Move) -> Collection[str]:
    target = move.target
    if target and target.loose:
        return ()
    texts = (move.value, move.answer, *((target.name, *target.row) if target else ()))
    return placeholders(" ".join(texts))


def _distinct(paths: Iterator[Path]) -> Iterator[Path]:
    seen: set[str] = set()
    for path in paths:
        if path.key not in seen:
            seen.add(path.key)
            yield path


def _plain(vocabulary: Mapping[str, object]) -> dict[str, str]:
    return {word: str(meanings) for word, meanings in vocabulary.items()}


def _as_borrowed(surface: Surface) -> Surface:
    update = {"rung": "discover", "why": "the same action goes this way in another scenario"}
    choices = tuple(choice.model_copy(update=update) for choice in surface.choices)
    return surface.model_copy(update={"choices": choices})
