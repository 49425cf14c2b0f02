"""The store as a zip of JSON and blobs, to carry from CI or to a new machine. It holds no code."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import IO

from pydantic import ValidationError

from testdriver.errors import TestdriverError
from testdriver.evidence.blobs import name_of
from testdriver.evidence.run import FORMAT, Run
from testdriver.outputs import Output
from testdriver.review.masking import masked_blobs, without_masked
from testdriver.review.merging import merge
from testdriver.review.past import Past, past_of
from testdriver.store.database import Store
from testdriver.store.history import History

_LARGEST_ENTRY = 1 << 30
_MANIFEST, _PAST = "manifest.json", "history.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


@dataclass
class Exported:
    runs: int = 0
    rulings: int = 0
    damaged: list[str] = field(default_factory=list)  # runs that went without their evidence


@dataclass
class Imported:
    new: int = 0
    known: int = 0
    restored: int = 0  # of the known, those whose evidence had been pruned
    rulings: int = 0


def bundle_at(file: Path) -> Output:
    return Output(file, "an export of testdriver", _is_bundle)


def export_bundle(store: Store, output: Output, run_ids: Sequence[str] = ()) -> Exported:
    history = History(store)
    with store.reading():
        named = list(dict.fromkeys(history.get(run).id for run in run_ids))
        past = past_of(store, named)
        if not past.runs:
            raise TestdriverError("The store has no runs to export. Run `testdriver run` first.")
        result = Exported(len(named or past.runs), len(past.rulings))
        runs: dict[str, list[str]] = {}
        digests: dict[str, str] = {}
        with output.writing() as stream, zipfile.ZipFile(stream, "w") as bundle:

            def put(name: str, body: bytes) -> None:
                digests[name] = name_of(body)
                bundle.writestr(name, body, zipfile.ZIP_DEFLATED, 1)

            for run in named or [summary.id for summary in history.with_evidence()]:
                try:
                    stored = history.get(run)
                except TestdriverError:
                    result.damaged.append(run)
                    continue
                put(f"runs/{run}.json", without_masked(stored).model_dump_json().encode())
                runs[run] = sorted({*history.blob_names(run)} - masked_blobs(stored))
                for name in runs[run]:
                    if f"blobs/{name}" not in digests:
                        put(f"blobs/{name}", history.blob(name) or b"")
            put(_PAST, past.model_dump_json().encode())
            manifest = {"format": FORMAT, "runs": runs, "digests": digests}
            bundle.writestr(_MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED)
    return result


def import_bundles(store: Store, files: Sequence[Path]) -> Imported:
    """All of them or none."""
    result = Imported()
    with ExitStack() as stack, store.writing():
        bundles = [bundle for file in files for bundle in _open(file, stack)]
        # The oldest first, so that a later pass speaks for an earlier failure and not the reverse.
        for bundle in sorted(bundles, key=lambda bundle: bundle.latest):
            with _explaining(bundle.file):
                _take(store, bundle, result)
    return result


class _Bundle:
    def __init__(self, file: Path, archive: zipfile.ZipFile) -> None:
        self.file, self._archive = file, archive
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > FORMAT:
            raise TestdriverError(
                f"{file} was written by a newer testdriver. Upgrade to import it."
            )
        self.runs: dict[str, list[str]] = dict(manifest["runs"])
        self._digests: dict[str, str] = dict(manifest["digests"])
        has_past = _PAST in self._digests  # format 1 has runs alone
        self.past = Past.model_validate_json(self.read(_PAST)) if has_past else Past()
        started = [run.started for run in self.past.runs or map(self.run, self.runs)]
        self.latest = max(started, default="")

    def read(self, name: str) -> bytes:
        body = self._archive.read(name)
        if name_of(body) != self._digests[name]:
            raise ValueError(f"{name} does not match its digest")
        return body

    def run(self, name: str) -> Run:
        run = Run.model_validate_json(self.read(f"runs/{name}.json"))
        for place in map(PureWindowsPath, (run.file, run.inherited_from)):  # either kind of slash
            if place.anchor or ".." in place.parts:
                raise ValueError(f"run {run.id} names a file outside the project")
        return run


def _take(store: Store, bundle: _Bundle, result: Imported) -> None:
    history = History(store)
    summaries = {summary.id: summary for summary in bundle.past.runs}
    new = [summary for summary in summaries.values() if not history.has(summary.id)]
    for summary in new:
        store.insert("runs", summary.model_dump(mode="json", exclude={"seq"}))
    arrived, seen = {summary.id for summary in new}, set[str]()
    for name, blob_names in bundle.runs.items():
        run = bundle.run(name)
        blobs = {blob: bundle.read(f"blobs/{blob}") for blob in blob_names if blob not in seen}
        if not history.has(run.id):
            history.add(run, blobs)
            arrived.add(run.id)
        elif not history.has_evidence(run.id):
            history.add_evidence(run, blobs)
            result.restored += run.id not in arrived
        else:
            continue
        seen.update(blobs)
        for blob in blob_names:
            store.insert("run_blobs", {"run": run.id, "digest": blob}, if_new=True)
    result.new += len(arrived)
    result.known += len({*summaries, *bundle.runs} - arrived)
    result.rulings += merge(store, bundle.past, arrived)


def _open(file: Path, stack: ExitStack) -> Iterator[_Bundle]:
    """A bundle, or what a CI service makes of some: a zip around them, or a folder."""
    if file.is_dir() and (inside := sorted(file.rglob("*.zip"))):
        for each in inside:
            yield from _open(each, stack)
        return
    with _explaining(file):
        archive = _archive(file, stack)
        inner = [name for name in archive.namelist() if name.lower().endswith(".zip")]
        if _MANIFEST in archive.namelist():
            yield _Bundle(file, archive)
            return
        found = []
        for name in inner:
            unpacked = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(archive.open(name), unpacked)
            nested = _archive(unpacked, stack)
            if _MANIFEST in nested.namelist():  # an artifact may hold traces too
                found.append(_Bundle(file / name, nested))
        if not found:
            raise ValueError(f"it has no {_MANIFEST}")
        yield from found


def _archive(source: Path | IO[bytes], stack: ExitStack) -> zipfile.ZipFile:
    archive = stack.enter_context(zipfile.ZipFile(source))
    if any(entry.file_size > _LARGEST_ENTRY for entry in archive.infolist()):
        raise ValueError("an entry is larger than 1 GiB")
    return archive


def _is_bundle(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return {"format", "runs", "digests"} <= set(json.loads(archive.read(_MANIFEST)))
    except (*_DAMAGE, RuntimeError):
        return False


@contextmanager
def _explaining(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TestdriverError(
            f"Cannot read {file}: {error.strerror}. Nothing was imported."
        ) from None
    except (*_DAMAGE, AttributeError, RuntimeError, sqlite3.IntegrityError) as error:
        cause = "it is not valid evidence" if isinstance(error, ValidationError) else str(error)
        raise TestdriverError(
            f"{file} is damaged, or is not a bundle ({cause}). Nothing was imported; "
            "export it again."
        ) from None
