"""Which saves matter.

Folders are watched, since a watch on a file dies with its first atomic save. An event only says
where to look: what changed is read from the files, so a folder that moves loses nothing.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from watchfiles import awatch

from testdriver.crystallize.header import FOLDER as APPROVED
from testdriver.errors import TestdriverError
from testdriver.files import walk
from testdriver.project import Project
from testdriver.run.collect.finding import default_paths

_NOT_SOURCE = (
    *(".pyc", ".log", ".tmp", ".swp", "~"),
    *(".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal"),
)
# Linux spends a watch on every folder of a tree, so there the folders are picked one by one.
_WHOLE_TREES = sys.platform != "linux"
Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Saved:
    files: frozenset[str]
    everything: bool  # the settings or the app's own source changed


class Watcher:
    def __init__(self, project: Project, targets: Sequence[str]) -> None:
        self.project = project
        self.folders: frozenset[Path] = frozenset()
        self._targets = [Path(target.partition("::")[0]).resolve() for target in targets]
        self._sources: set[Path] = set()
        self._stamps: dict[Path, Stamp] = {}
        self._wanted_look = False
        self._read_settings()

    def also_watch(self, sources: Iterable[str]) -> None:
        """The files that scenarios turned out to be made of."""
        for file in set(map(Path, sources)) - self._sources:
            self._sources.add(file)
            self._stamps.setdefault(file, _stamp(file))
            self._wanted_look |= file.parent not in self.folders

    @property
    def places(self) -> list[str]:
        """What is watched, for a person to read."""
        return [
            self.project.relative(path)
            + ("/" if path.is_dir() else "" if path.exists() else " (missing)")
            for path in dict.fromkeys([*self._homes, *self._app])
        ]

    async def saves(self, stop: asyncio.Event) -> AsyncIterator[Saved]:
        """A burst of saves comes as one."""
        self.folders, self._stamps = await asyncio.to_thread(self._scan)
        while not stop.is_set():
            watched, self._wanted_look = self.folders, True  # at what came before the watch began
            try:
                async for changes in awatch(
                    *(_tops(watched) if _WHOLE_TREES else watched),
                    watch_filter=lambda _, path: self._is_news(Path(path)),
                    stop_event=stop,
                    step=30,
                    debounce=600,
                    rust_timeout=300,
                    yield_on_timeout=True,
                    recursive=_WHOLE_TREES,
                    ignore_permission_denied=True,
                ):
                    paths = {Path(path) for _, path in changes}
                    if files := await self._changed(paths):
                        yield Saved(frozenset(map(str, files)), any(map(self._is_of_app, files)))
                    if self.folders != watched or paths & watched:  # one may be a new folder
                        break
            except FileNotFoundError:  # it went between the scan and the watch
                self.folders = frozenset(folder for folder in watched if folder.is_dir())
                await asyncio.sleep(0.1)

    async def _changed(self, paths: Collection[Path]) -> set[Path]:
        settings = self.project.root / "pyproject.toml"
        old = self._stamps
        if self._wanted_look or any(
            p == settings or p in self.folders or p.is_dir() for p in paths
        ):
            self._wanted_look = False
            self._read_settings()
            self.folders, new = await asyncio.to_thread(self._scan)
        else:
            new = old | {path: _stamp(path) for path in paths}
        self._stamps = new
        return {file for file in old.keys() | new.keys() if old.get(file) != new.get(file)}

    def _read_settings(self) -> None:
        with suppress(TestdriverError):  # the run that follows says what is wrong with them
            self.project = Project.at(self.project.root)
        paths = self._targets or [path.resolve() for path in default_paths(self.project)]
        self._homes = [path.parent if path.suffix == ".py" else path for path in paths]
        self._app = [(self.project.root / path).resolve() for path in self.project.settings.watch]

    def _scan(self) -> tuple[frozenset[Path], dict[Path, Stamp]]:
        root = self.project.root
        files, folders = {root / "pyproject.toml", *self._sources, *self._app}, {root}
        for top in (*self._homes, *self._app, root / APPROVED):
            folders.update(above for above in top.parents if above.is_relative_to(root))
            for here, names in walk(top):
                folders.add(here)
                files.update(filter(self._matters, (here / name for name in names)))
        stamps = {file: _stamp(file) for file in files}
        folders.update(file.parent for file, stamp in stamps.items() if stamp)
        return frozenset(filter(Path.is_dir, folders)), stamps

    def _is_news(self, path: Path) -> bool:
        if path in self.folders:
            return True
        if path.parent not in self.folders:
            return False
        return (path.is_dir() and not path.name.startswith((".", "__"))) or self._matters(path)

    def _matters(self, file: Path) -> bool:
        if file in self._sources or self._is_of_app(file):
            return True
        homes = (*self._homes, self.project.root / APPROVED)
        return file.suffix == ".py" and any(_is_source_in(file, home) for home in homes)

    def _is_of_app(self, file: Path) -> bool:
        if file == self.project.root / "pyproject.toml":
            return True
        return any(_is_source_in(file, folder) for folder in self._app)


def _is_source_in(file: Path, folder: Path) -> bool:
    return file == folder or (
        file.is_relative_to(folder) and file.name[0] != "." and not file.name.endswith(_NOT_SOURCE)
    )


def _stamp(file: Path) -> Stamp:
    try:
        facts = file.stat()
    except OSError:
        return None
    return None if file.is_dir() else (facts.st_mtime_ns, facts.st_size, facts.st_ino)


def _tops(folders: frozenset[Path]) -> list[Path]:
    return [folder for folder in folders if folders.isdisjoint(folder.parents)]
