"""Stands in front of a real app, and logs each write with what it changed in the app's database.

It runs in the app's folder. Bookkeeping is a pattern for a table, a table.column or a table/row,
whose changes are not counted.
"""

import argparse
import json
import logging
import sqlite3
from contextlib import closing
from fnmatch import fnmatch
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from flask import Flask, Response, request

from testdriver_lab.write_log import WriteLog

HOP_BY_HOP = {"connection", "keep-alive", "transfer-encoding", "date", "server"}
# Whatever an app's pages would fetch from elsewhere (fonts, avatars, counters) is not asked for.
STAY_HERE = (
    "Content-Security-Policy",
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
)


class Database:
    def __init__(self, file: str, bookkeeping: list[str]) -> None:
        self._connection = sqlite3.connect(file, timeout=30, check_same_thread=False)
        self._bookkeeping = bookkeeping
        self._version, self._tables = None, {}

    def state(self) -> dict[str, Any]:
        if (version := self._ask("PRAGMA data_version")) != self._version:
            names = self._ask("SELECT name FROM sqlite_master WHERE type = 'table'")
            self._version = version
            self._tables = {name: self._rows(name) for (name,) in names if self._counts(name)}
        return self._tables

    def _rows(self, table: str) -> dict[str, Any]:
        """A row that only links others goes by its content, since forms renumber those freely."""
        columns = self._ask(f'PRAGMA table_info("{table}")')
        names = [column[1] for column in columns if self._counts(f"{table}.{column[1]}")]
        keys = [column[1] for column in columns if column[5]]
        listed = ", ".join(f'"{name}"' for name in names)
        rows = [
            dict(zip(names, r, strict=True)) for r in self._ask(f'SELECT {listed} FROM "{table}"')
        ]
        if len(keys) == 1 and keys[0] in names and not all(name.endswith("id") for name in names):
            return {str(row[keys[0]]): row for row in rows}
        contents = ({name: value for name, value in row.items() if name != "id"} for row in rows)
        texts = (json.dumps(content, default=str) for content in contents)
        return {text: True for text in texts if self._counts(f"{table}/{text}")}

    def _counts(self, name: str) -> bool:
        return not any(fnmatch(name, pattern) for pattern in ("sqlite_*", *self._bookkeeping))

    def _ask(self, query: str) -> list[Any]:
        return self._connection.execute(query).fetchall()


def contents_of(path: Path) -> dict[str, bool]:
    """A file's lines, or the names in a folder and in those below it."""
    if path.is_file():
        return dict.fromkeys(path.read_text(encoding="utf-8").splitlines(), True)
    return {str(each): True for pattern in ("*", "*/*") for each in path.glob(pattern)}


def forward(port: int) -> Response:
    if request.path == "/_test/reset":  # the world has done it, and the log must know
        return Response()
    headers = {name: value for name, value in request.headers if name.lower() not in HOP_BY_HOP}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as app:
        app.request(request.method, request.environ["RAW_URI"], request.get_data() or None, headers)
        answer = app.getresponse()
        kept = [pair for pair in answer.getheaders() if pair[0].lower() not in HOP_BY_HOP]
        return Response(answer.read(), answer.status, [*kept, STAY_HERE])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("app_port", type=int)
    parser.add_argument("database")
    parser.add_argument("--bookkeeping", nargs="*", default=[])
    parser.add_argument("--files", nargs="*", type=Path, default=[])
    options = parser.parse_args()
    database = Database(options.database, options.bookkeeping)

    def state() -> dict[str, Any]:
        return database.state() | {str(path): contents_of(path) for path in options.files}

    app = Flask(__name__, static_folder=None)
    app.before_request(lambda: None if request.endpoint == "writes" else forward(options.app_port))
    WriteLog(app, "/_test", state)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app.run("127.0.0.1", options.port, threaded=True)


if __name__ == "__main__":
    main()
