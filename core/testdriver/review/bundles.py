"""Evidence as a zip of JSON and blobs, to carry it from CI to a local store. It holds no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from pydantic import ValidationError

from testdriver.errors import TestdriverError
from testdriver.evidence.blobs import name_of
from testdriver.evidence.run import FORMAT, Run
from testdriver.files import write_atomically
from testdriver.review.queue import Queue
from testdriver.store.database import Store
from testdriver.store.history import History

_LARGEST_ENTRY = 1 << 30


def export_bundle(store: Store, file: Path, run_ids: Sequence[str] = ()) -> int:
    history = History(store)
    runs = [history.get(run) for run in run_ids or [s.id for s in history.with_evidence()]]
    if not runs:
        raise TestdriverError("The store has no runs to export. Run `testdriver run` first.")
    entries = {f"runs/{run.id}.json": run.model_dump_json().encode() for run in runs}
    blobs = {run.id: history.blobs_of(run.id) for run in runs}
    entries |= {f"blobs/{name}": body for own in blobs.values() for name, body in own.items()}
    manifest = {
        "format": FORMAT,
        "runs": {run: sorted(own) for run, own in blobs.items()},
        "digests": {name: name_of(body) for name, body in entries.items()},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, body in {"manifest.json": json.dumps(manifest).encode(), **entries}.items():
            bundle.writestr(name, body)
    write_atomically(file, packed.getvalue())
    return len(runs)


def import_bundles(store: Store, files: Sequence[Path]) -> tuple[int, int]:
    """All of them or none. Returns how many runs were new, and how many were known."""
    found = sorted(
        (pair for file in files for pair in _read(file)), key=lambda pair: pair[0].started
    )
    history, new = History(store), 0
    with store.writing():
        for run, blobs in found:
            if not history.has(run.id):
                history.add(run, blobs)
                if history.recent(run.scenario, 1)[0].id == run.id or not run.accepted:
                    Queue(store).file(run)  # an old pass says nothing about a newer failure
                new += 1
    return new, len(found) - new


def _read(file: Path) -> list[tuple[Run, dict[str, bytes]]]:
    try:
        with zipfile.ZipFile(file) as bundle:
            if any(entry.file_size > _LARGEST_ENTRY for entry in bundle.infolist()):
                raise ValueError("an entry is larger than 1 GiB")
            manifest = json.loads(bundle.read("manifest.json"))
            if manifest["format"] > FORMAT:
                raise TestdriverError(
                    f"{file} was written by a newer testdriver. Upgrade to import it."
                )

            def checked(name: str) -> bytes:
                body = bundle.read(name)
                if name_of(body) != manifest["digests"][name]:
                    raise ValueError(f"{name} does not match its digest")
                return body

            return [
                (
                    _run(checked(f"runs/{run}.json")),
                    {name: checked(f"blobs/{name}") for name in blobs},
                )
                for run, blobs in manifest["runs"].items()
            ]
    except OSError as error:
        raise TestdriverError(
            f"Cannot read {file}: {error.strerror}. Nothing was imported."
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
    ) as error:
        cause = "a run is not valid evidence" if isinstance(error, ValidationError) else str(error)
        raise TestdriverError(
            f"{file} is damaged, or is not a bundle ({cause}). Nothing was imported; "
            "export it again."
        ) from None


def _run(body: bytes) -> Run:
    run = Run.model_validate_json(body)
    for place in map(
        PureWindowsPath, (run.file, run.inherited_from)
    ):  # it reads both kinds of slash
        if place.anchor or ".." in place.parts:
            raise ValueError(f"run {run.id} names a file outside the project")
    return run
