import asyncio

from testdriver.project import Project
from testdriver.run.collect.watching import Watcher


def test_settings_and_moved_folders_take_effect_at_once(project):
    for name in "scenarios/team/a.py", "app/page.html", "app/node_modules/x/y.js":
        project.write(name, "")
    root, watcher = project.root, Watcher(Project.at(project.root), ())

    async def script():
        saves = watcher.saves(stop := asyncio.Event())

        async def after(change):
            saved = asyncio.ensure_future(anext(saves))
            while not watcher.folders:
                await asyncio.sleep(0.01)
            change()
            found = await asyncio.wait_for(saved, 30)
            return sorted(file.removeprefix(f"{root}/") for file in found.files), found.everything

        assert (await after(lambda: project.configure(watch=["app", "later"])))[1]
        assert watcher.places == ["scenarios/", "app/", "later (missing)"]
        assert not any("node_modules" in folder.parts for folder in watcher.folders)
        assert await after(lambda: project.write("app/page.html", "<p>")) == (
            ["app/page.html"],
            True,
        )
        moved = await after(lambda: (root / "scenarios/team").rename(root / "scenarios/crew"))
        assert moved == (["scenarios/crew/a.py", "scenarios/team/a.py"], False)
        saved = await after(lambda: project.write("scenarios/crew/a.py", "#"))
        assert saved == (["scenarios/crew/a.py"], False)
        assert await after(lambda: project.write("later/deep/z.css", "")) == (
            ["later/deep/z.css"],
            True,
        )
        stop.set()
        await saves.aclose()

    asyncio.run(script())
