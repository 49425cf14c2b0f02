"""Which saves matter. Folders are watched: a watch on a file dies with its first atomic save."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from watchfiles import awatch

from testdriver.project import Project
from testdriver.run.finding import default_paths

_OURS = {"__baselines__", "crystallized", "__pycache__", "node_modules"}
_NOT_SOURCE = (
    ".pyc",
    ".log",
    ".tmp",
    ".swp",
    "~",
    ".db",
    ".sqlite",
    ".sqlite3",
    "-wal",
    "-shm",
    "-journal",
)


@dataclass(frozen=True)
class Saved:
    files: frozenset[str]
    everything: bool  # the settings or the app's own source changed


class Watcher:
    def __init__(self, project: Project, targets: Sequence[str]) -> None:
        paths = [Path(target.partition("::")[0]) for target in targets] or default_paths(project)
        self._root = project.root
        self._homes = [
            path.resolve() if path.suffix != ".py" else path.resolve().parent for path in paths
        ]
        self._app = [(project.root / path).resolve() for path in project.settings.watch]
        self.sources: Collection[str] = ()

    async def saves(self, stop: asyncio.Event) -> AsyncIterator[Saved]:
        """A burst of saves comes as one."""
        folders = {
            self._root,
            *(p for p in (*self._homes, *self._app) if not p.is_relative_to(self._root)),
        }
        async for changes in awatch(
            *(folder for folder in folders if folder.exists()),
            watch_filter=lambda _, path: self._matters(Path(path)),
            stop_event=stop,
            step=30,
            debounce=600,
            ignore_permission_denied=True,
        ):
            files = frozenset(path for _, path in changes)
            yield Saved(files, any(self._reruns_everything(Path(file)) for file in files))

    def _matters(self, path: Path) -> bool:
        if str(path) in self.sources or path == self._root / "pyproject.toml":
            return True
        scenario_code = path.suffix == ".py" and any(
            _is_source_in(path, home) for home in self._homes
        )
        return scenario_code or self._reruns_everything(path)

    def _reruns_everything(self, path: Path) -> bool:
        in_app = any(_is_source_in(path, folder) for folder in self._app) and not path.is_dir()
        return in_app or path == self._root / "pyproject.toml"


def _is_source_in(path: Path, folder: Path) -> bool:
    if not path.is_relative_to(folder) or path.name.endswith(_NOT_SOURCE):
        return False
    return not any(part.startswith(".") or part in _OURS for part in path.relative_to(folder).parts)
