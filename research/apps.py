"""Apps that others wrote: a baseline on the old version, then the new one, then its seeded defect.

It installs them under .bootstrap/apps, with uv, npm and micromamba. With --steady it runs each
app's newest version unchanged instead. Those baselines are kept there, for a run on another day.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from research.harness import FIRST_RUN, ROOT, Bench, Script, bench, standard_from, table
from testdriver.review.baselines import Baselines, Standard
from testdriver.run.collect.loading import Found

APPS = ROOT / ".bootstrap" / "apps"
DJANGO = {
    "2.2": ["django==2.2.28", "setuptools"],
    "4.2": ["django==4.2.30"],
    "5.2": ["django==5.2.20"],
}
HUB = {"3.0": ["jupyterhub==3.0.0", "sqlalchemy<2", "setuptools<80"], "6.1": ["jupyterhub==6.1.1"]}
Row = list[object]


def install(folder: Path, *commands: Sequence[str | Path]) -> Path:
    if not (folder / ".installed").exists():
        for command in commands:
            if not shutil.which(command[0]):
                raise SystemExit(f"Install {command[0]}: it is needed for {folder.name}.")
            subprocess.run(command, check=True, stdout=sys.stderr)
        (folder / ".installed").touch()
    return folder


def python_with(name: str, packages: list[str]) -> Path:
    home, uv = APPS / name, os.environ.get("UV", "uv")
    create = [uv, "venv", "-q", "--clear", "-p", "3.11", home]
    return install(home, create, [uv, "pip", "install", "-q", "-p", home, *packages]) / "bin"


def row(
    at: Bench, found: Found, case: str, standard: Standard, scripts: Sequence[Script] = ()
) -> tuple[Row, Standard]:
    run = at.run(found, standard)
    control = ("pass" if at.control(found, scripts) else "fail") if scripts else ""
    rungs = ", ".join(stage.surface.rung for stage in run.evidence.stages if stage.surface)
    print(case, run.judgement.reason, file=sys.stderr)
    return [case, run.judgement.classification, rungs, control], standard_from(run, found)


def by_hand_in_django(chooser: str, arrow: str) -> Script:
    def script(page: Any, who: str, permission: str) -> None:
        page.get_by_role("link", name="Users", exact=True).click()
        page.get_by_role("link", name=who, exact=True).click()
        widget = page.locator(".field-user_permissions")
        listing = widget.locator(f"#id_user_permissions_{chooser}")
        listing.select_option(label=listing.get_by_text(permission).inner_text())
        widget.get_by_role("link", name=arrow, exact=True).click()
        page.get_by_role("button", name="Save", exact=True).click()

    return script


def steady(at: Bench, found: Found, app: str, runs: int) -> Row:
    kept = Baselines(APPS / "steady" / f"{app}.py", found.name, found.id)
    if not kept.expected():
        first = at.run(found)
        if not first.accepted:
            raise SystemExit(f"{app} has no clean baseline: {first.judgement.reason}")
        kept.adopt(first)
    judged = [at.run(found, kept.standard(frozen=True)).judgement for _ in range(runs)]
    for each in judged:
        print(app, each.classification, each.reason, file=sys.stderr)
    same = sum(each.classification == "UNCHANGED" for each in judged)
    taken = datetime.fromtimestamp(kept.expected_file.stat().st_mtime)
    return [f"{app}, against a baseline of {taken:%Y-%m-%d}", f"{same}/{runs} UNCHANGED", "", ""]


def django(runs: int) -> Iterator[Row]:
    scripts = [by_hand_in_django("from", "Choose"), by_hand_in_django("to", "Remove")]
    with bench("examples/django_admin", effect_seconds=5) as at:
        found, first = at.load("permissions.py")["grant_then_revoke"], None
        for version, packages in list(DJANGO.items())[-1 if runs else 0 :]:
            os.environ["DJANGO_PYTHON"] = str(python_with(f"django-{version}", packages) / "python")
            at.equipment.host.close()
            if runs:
                yield steady(at, found, "Django", runs)
                return
            result, standard = row(at, found, f"Django {version}", first or FIRST_RUN, scripts)
            first = first or standard
            yield result
        for defect in ("sticky", "leak"):
            os.environ["EXAMPLE_DEFECT"] = defect
            yield row(at, found, f"Django 5.2, defect: {defect}", first or FIRST_RUN)[0]


def jupyterhub(runs: int) -> Iterator[Row]:
    npm = ["npm", "install", "--prefix", APPS / "proxy", "--no-audit", "configurable-http-proxy@4"]
    proxy = install(APPS / "proxy", npm) / "node_modules/.bin/configurable-http-proxy"
    os.environ["HUB_PROXY"] = str(proxy)
    with bench("research/real_apps", effect_seconds=5) as at:
        for name, found in at.load("hub.py").items():
            first, how = None, name.replace("_", " ")
            scripts = sys.modules["hub"].SCRIPTS if name == "from_demos" else ()
            for version, defect in ("3.0", False), ("6.1", False), ("6.1", True):
                if runs and version == "3.0":
                    continue
                command = python_with(f"jupyterhub-{version}", HUB[version]) / "jupyterhub"
                os.environ["HUB_COMMAND"], found.scenario.world.defect = str(command), defect
                if runs:
                    yield steady(at, found, "JupyterHub", runs)
                    return
                case = f"JupyterHub {version}, {'defect' if defect else how}"
                result, standard = row(
                    at, found, case, first or FIRST_RUN, () if defect else scripts
                )
                first = first or standard
                yield result


def gitea_program() -> Path:
    # Under root it runs as nobody, who may not be able to read the checkout.
    home = Path(tempfile.gettempdir(), "testdriver-gitea") if os.geteuid() == 0 else APPS / "gitea"
    create = ["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", "gitea=1.25.5"]
    return install(home, create) / "bin/gitea"


def gitea(runs: int) -> Iterator[Row]:
    with bench("research/real_apps", effect_seconds=5) as at:
        found = at.load("forge.py")["from_goals"]
        if runs:
            yield steady(at, found, "Gitea", runs)
            return
        result, first = row(at, found, "Gitea 1.25, from goals", FIRST_RUN)
        yield result
        yield row(at, found, "Gitea 1.25, again", first)[0]
        found.scenario.world.defect = True
        yield row(at, found, "Gitea 1.25, defect", first)[0]


def main() -> None:
    apps = {app.__name__: app for app in (django, jupyterhub, gitea)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=list(apps), help=", ".join(apps))
    parser.add_argument("--steady", type=int, default=0, metavar="RUNS")
    options = parser.parse_args()
    rows = [result for name in options.apps for result in apps[name](options.steady)]
    print(table(["case", "class", "rungs", "recorded locators"], rows))


if __name__ == "__main__":
    main()
