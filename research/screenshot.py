"""Draws the README's picture: the demo's queue, with a defect on top of a redesign."""

import asyncio

from research.harness import ROOT
from testdriver_tui.app.main import TestdriverApp
from testdriver_tui.demo import open_demo


async def draw(app: TestdriverApp) -> str:
    async with app.run_test(size=(124, 30)) as pilot:
        for keys in (), ("m", "space", "j", "space", "enter"):
            await pilot.press(*keys)
            await pilot.pause(1)
            while app.loop.doing:
                await pilot.pause(0.1)
        await pilot.press("2", "j")
        await pilot.pause(0.5)
        return app.export_screenshot()


if __name__ == "__main__":
    with open_demo() as (desk, lab):
        picture = asyncio.run(draw(TestdriverApp(desk, (), lab)))
    (ROOT / "docs" / "queue.svg").write_text(picture, encoding="utf-8")
