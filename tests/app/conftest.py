import asyncio
import shutil
import time

import pytest
from textual.events import Key

from testdriver.project import Project
from testdriver.run.tasks.desk import Desk
from testdriver.store.database import Store
from testdriver_tui.app.main import TestdriverApp
from tests.kit.project import ROOT


class Driver:
    def __init__(self, app, pilot):
        self.app, self.desk, self.press = app, app.desk, pilot.press
        self.pause, self.pilot = pilot.pause, pilot

    def type(self, keys):
        """All at once, with no wait between them."""
        for key in keys:
            self.app.post_message(Key({" ": "space", "\r": "enter"}.get(key, key), key))

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    async def until(self, condition):
        """`condition` is a function, or text to appear on the screen."""
        deadline = time.monotonic() + 90
        while not (condition() if callable(condition) else condition in self.screen):
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.03)

    async def idle(self):
        await self.until(lambda: self.app.loop.board.loaded and not self.app.loop.doing)


@pytest.fixture
def drive(monkeypatch):
    """Runs `script(driver)` against the app on a project."""

    def drive(project, script, size=(120, 36), **options):
        for name, value in project.env.items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(project.root)

        async def main():
            with Store(project.root / ".testdriver") as store:
                app = TestdriverApp(Desk(Project.at(project.root), store), **options)
                async with app.run_test(size=size, notifications=True) as pilot:
                    await pilot.pause()
                    await script(Driver(app, pilot))

        asyncio.run(main())

    return drive


@pytest.fixture
def history(project):
    """A project with a past: a baseline, a crystallized test, a finding and an open escalation."""
    shutil.copytree(ROOT / "tests/releases/format-1", project.root, dirs_exist_ok=True)
    (project.root / "private").rename(project.root / ".testdriver")
    return project
