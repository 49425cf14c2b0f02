"""Finding, installing and starting Chromium."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, Playwright

from testdriver.driver import start_driver
from testdriver.errors import TestdriverError
from testdriver.realize.browser.checkpoint import Checkpoint
from testdriver.realize.browser.overlap import in_background
from testdriver.realize.browser.script import page_script

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # about twice as fast
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "msedge")
_USUAL_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_DOWNLOAD = (sys.executable, "-m", "playwright", "install", "chromium")
_ONLY_A_SHELL = "Only a headless shell is installed. Showing the browser needs a full Chromium"
_ARGUMENTS = ["--allow-insecure-localhost"]  # also where the other origins' certificates count
# With no screen, a GPU is only emulated, and a spare renderer is never used. WebGL still works.
_HEADLESS = ["--disable-gpu", "--renderer-process-limit=1"]
_LOCALITY = """() => {
  const { timeZone = "Etc/Unknown" } = Intl.DateTimeFormat().resolvedOptions();
  const locale = navigator.language.split("@")[0];
  return { timezone_id: timeZone === "Etc/Unknown" ? "UTC" : timeZone, locale };
}"""

VIEWPORT = {"width": 1280, "height": 900}


class NoBrowser(TestdriverError):
    """No Chromium could be found or started."""


class Chromium:
    """One browser for many runs. It starts when first needed, and again after a crash."""

    checkpoint: Checkpoint

    def __init__(
        self, setting: str = "", *, headed: bool = False, traces: Path | None = None
    ) -> None:
        self._traces = traces
        self._setting = setting
        self._headed = headed
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._ready: list[tuple[dict[str, Any], BrowserContext]] = []  # each with its options
        self._usual: dict[str, Any] = {}  # the options that were last asked for
        self._locality: dict[str, str] = {}
        self._is_reused = False
        self.origin = ""

    def get(self) -> Browser:
        if self._browser is None or not self._browser.is_connected():
            self._playwright = self._playwright or start_driver()
            browser = self._start(self._playwright)
            self._browser, self.checkpoint, self._ready = browser, Checkpoint(browser), []
        return self._browser

    def locality(self) -> dict[str, str]:
        """The timezone and locale of a context that is given none."""
        if not self._locality:
            self.warm_up(1, {})
        return self._locality

    def warm_up(self, contexts: int, options: Mapping[str, Any] = {}) -> None:
        """Make contexts ahead of time. Each is still new to the one actor that gets it."""
        for _ in range(contexts):
            self._ready.append((dict(options), self._new_context(options)))

    def restock(self, contexts: int) -> None:
        """As `warm_up`, while a run waits for its app. Only where one run has followed another."""
        if self._browser and self._is_reused and not (self._headed or self._traces):
            in_background(self._browser, partial(self._restock, contexts))

    def context(self, options: Mapping[str, Any] = {}) -> BrowserContext:
        """`options` are Playwright's own."""
        self.get()
        self._usual = self._unusual(options)
        for index, (made_with, _) in enumerate(self._ready):
            if self._unusual(made_with) == self._usual:
                return self._ready.pop(index)[1]
        return self._new_context(options)

    def release(self, context: BrowserContext) -> None:
        self._is_reused = True
        with suppress(Error):
            if self._traces:
                context.tracing.stop(path=self._traces / f"{time.time_ns()}.zip")
            context.close()

    def _unusual(self, options: Mapping[str, Any]) -> dict[str, Any]:
        defaults = {"viewport": VIEWPORT, **self._locality}
        return {name: value for name, value in options.items() if value != defaults.get(name)}

    def _restock(self, contexts: int) -> None:
        options, ready, self._ready = self._usual, self._ready, []
        self._ready += [each for each in ready if self._unusual(each[0]) == options]
        for _, unwanted in [each for each in ready if each not in self._ready]:
            unwanted.close()
        self.warm_up(contexts - len(self._ready), options)

    def _new_context(self, options: Mapping[str, Any]) -> BrowserContext:
        browser = self.get()
        usual: dict[str, Any] = {"viewport": VIEWPORT, "reduced_motion": "reduce"}
        try:
            # Service workers would send requests that we cannot hold.
            context = browser.new_context(**usual | dict(options), service_workers="block")
            context.set_default_timeout(10_000)
            context.add_init_script(page_script())
            if self._traces:
                context.tracing.start(snapshots=True, screenshots=True)
            page = context.new_page()
        except Error as error:
            if not (browser.is_connected() and self._unusual(options).keys() - {"base_url"}):
                raise
            raise NoBrowser(
                f"The browser did not take its options: {error.message.splitlines()[0]}. "
                "Correct `browser_options` on the world or the actor."
            ) from None
        if not (self._locality or options.keys() & {"timezone_id", "locale"}):
            self._locality = page.evaluate(_LOCALITY)
        return context

    @property
    def description(self) -> str:
        return f"Chromium {self._browser.version}" if self._browser else ""

    def close(self) -> None:
        browser, playwright = self._browser, self._playwright
        self._browser = self._playwright = None
        with suppress(Error):  # its driver may have died
            if browser and browser.is_connected():
                browser.close()
        if playwright:
            playwright.stop()

    def _start(self, playwright: Playwright) -> Browser:
        if self._setting.startswith(("ws://", "wss://")):
            return self._connect(playwright)
        if self._setting:
            return self._launch(playwright, self._named())
        if browser := self._first_found(playwright):
            return browser
        if _install(headed=self._headed) and (browser := self._first_found(playwright)):
            return browser
        has_a_shell = any(map(shutil.which, _SHELLS)) or _has_its_own(playwright, headed=False)
        lack = _ONLY_A_SHELL if has_a_shell and self._headed else "No Chromium was found"
        raise NoBrowser(
            f"{lack}, and none could be installed. Install one with\n"
            f"    {subprocess.list2cmdline(_DOWNLOAD)}\n"
            f"or, on Debian,\n    sudo apt-get install {_package(headed=self._headed)}\n"
            'or name yours with browser = "..." under [tool.testdriver].'
        )

    def _named(self) -> str:
        if re.search(r"firefox|webkit|safari", Path(self._setting).name, re.I):
            raise NoBrowser(
                f"{self._setting!r} cannot be used: only Chromium lets every write be held back. "
                "Name a Chromium, Chrome or Edge, or remove the `browser` setting."
            )
        if found := shutil.which(Path(self._setting).expanduser()):
            return str(found)
        raise NoBrowser(
            f"There is no browser at {self._setting!r}. Correct or remove the `browser` setting "
            "or TESTDRIVER_BROWSER."
        )

    def _first_found(self, playwright: Playwright) -> Browser | None:
        # A launch that finds no browser would leave its profile's folder behind.
        if _has_its_own(playwright, headed=self._headed):
            with suppress(NoBrowser):
                return self._launch(playwright, None)
        found = installed_chromium(headed=self._headed)
        return self._launch(playwright, found) if found else None

    def _launch(self, playwright: Playwright, executable: str | None) -> Browser:
        self.origin = executable or "Playwright's own"
        try:
            return playwright.chromium.launch(
                executable_path=executable,
                headless=not self._headed,
                args=_ARGUMENTS + ([] if self._headed else _HEADLESS),
                timeout=60_000,
            )
        except Error as error:
            advice = " A headed run needs a display and a full Chromium." if self._headed else ""
            raise NoBrowser(
                f"The browser ({self.origin}) did not start: {error.message.splitlines()[0]}."
                f"{advice} Run `testdriver doctor`."
            ) from None

    def _connect(self, playwright: Playwright) -> Browser:
        self.origin = "a Playwright server"
        try:
            # The app under test is on our side of the connection.
            return playwright.chromium.connect(self._setting, expose_network="<loopback>")
        except Error as error:
            raise NoBrowser(
                f"The Playwright server of the `browser` setting did not answer: "
                f"{error.message.splitlines()[0]}. Start it with `playwright run-server`."
            ) from None


def installed_chromium(setting: str = "", *, headed: bool = False) -> str | None:
    """The one that the setting names, or else the first on this machine, Playwright's own aside."""
    named = [str(Path(setting).expanduser())] if setting else []
    names = (*named, *(() if headed else _SHELLS), *_BROWSERS, *_USUAL_PLACES)
    return next(filter(None, map(shutil.which, names)), None)


def _has_its_own(playwright: Playwright, *, headed: bool) -> bool:
    """Playwright names only its full Chromium. Its headless shell is in the folder beside that."""
    full = Path(playwright.chromium.executable_path)
    beside = (p for p in full.parents if p.name.startswith("chromium-"))
    shells = (p.with_name(p.name.replace("-", "_headless_shell-", 1)) for p in beside)
    return full.exists() or (not headed and any(shell.is_dir() for shell in shells))


def _package(*, headed: bool) -> str:
    return "chromium" if headed else "chromium-headless-shell"


def _install(*, headed: bool) -> bool:
    def succeeds(*command: str) -> bool:
        try:
            quiet = subprocess.DEVNULL
            done = subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=600)
        except (OSError, subprocess.TimeoutExpired):
            return False
        return done.returncode == 0

    if os.environ.get("TESTDRIVER_NO_INSTALL"):
        return False
    print(f"Installing {'a full ' * headed}Chromium; this happens once.", file=sys.stderr)
    if succeeds(*_DOWNLOAD):
        return True
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    packages = ("--no-install-recommends", _package(headed=headed), "fonts-dejavu-core")
    return (
        is_root
        and succeeds("apt-get", "update")
        and succeeds("apt-get", "install", "-y", *packages)
    )
