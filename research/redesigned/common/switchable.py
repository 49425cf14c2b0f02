"""The world of an app beside this file, which can be switched to one of its variants.

The app runs as `python app.py PORT`. Apart from its pages, it answers `POST /_test/reset`, which
also goes back to the original design, `POST /_test/variant` with `{"name": …}`, `GET /_test/state`
and, for a session, `GET /_test/me` with `{"name": …}`. The lab's `WriteLog` adds
`POST /_test/writes`, for an app whose wrong writes are counted.
"""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import httpx

from testdriver import World, free_port, serve


class Switchable(World):
    def __init__(self) -> None:
        self.port = free_port()
        self.base_url = f"http://127.0.0.1:{self.port}"
        self.channel = httpx.Client(base_url=f"{self.base_url}/_test", trust_env=False)

    def launch(self) -> AbstractContextManager[object]:
        command = [sys.executable, "app.py", str(self.port)]
        return serve(command, url=self.base_url, cwd=Path(__file__).parent)

    def reset(self) -> None:
        self.channel.post("reset").raise_for_status()

    def switch(self, variant: str) -> None:
        self.channel.post("variant", json={"name": variant}).raise_for_status()

    def record(self) -> Any:
        return self.channel.get("state").raise_for_status().json()

    def whoami(self, session: httpx.Client) -> Any:
        return session.get("/_test/me").json()["name"]
