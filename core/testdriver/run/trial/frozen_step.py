"""What the code of a crystallized test is handed for one step or sign-in."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Error, Locator, Page

from testdriver.evidence.redaction import keep_typed
from testdriver.intent.actor import Login, revealed
from testdriver.realize.browser.calendars import pick_date
from testdriver.realize.browser.code_boxes import enter_code
from testdriver.realize.browser.hands import drag
from testdriver.realize.browser.session import Session
from testdriver.realize.browser.tab import Tab
from testdriver.realize.browser.totp import one_time_code
from testdriver.realize.words.arguments import spread, start_path


class Acting:
    """One actor's page, for one step or sign-in."""

    def __init__(
        self, session: Session, start: str, arguments: Mapping[str, Any], login: Login | None
    ) -> None:
        self._tab: Tab = session.tab
        self._values = {name: str(value) for name, value in spread(arguments).items()}
        self._login = login
        self.after: Callable[[Page], object] | None = None
        self.url = session.site.url
        self.start = self.url(start_path(start, self._values))
        self.password = session.password
        self.username = revealed(login.username) if login else None

    @property
    def page(self) -> Page:
        return self._tab.page

    def argument(self, name: str) -> str:
        return self._values[name]

    def secret(self, name: str) -> str:
        """An argument that goes into a password field."""
        keep_typed(self._values[name])
        return self._values[name]

    def code(self) -> str:
        return one_time_code(revealed(self._login.totp) if self._login else "", self._tab.pause)

    def enter_code(self, field: Locator | None = None) -> None:
        """Into the field, or into the row of boxes that it is the last of."""
        enter_code(self.page, field, self.code())

    def pick_date(self, field: Locator, date: str) -> None:
        """In the calendar that the field opens, which is turned to the date's month."""
        pick_date(field.element_handle(), field.click, date)

    def drag(self, thing: Locator, *, to: str) -> None:
        """Onto the column, folder or row that is named `to`, to the letter."""
        drag(thing.element_handle(), to)

    def afterwards(self, check: Callable[[Page], object]) -> None:
        """Have `check` run on the page once the step's effect has come."""
        self.after = check

    def wait_for_requests(self) -> None:
        self._tab.settle()

    @contextmanager
    def confirmation(self, answer: str = "") -> Iterator[None]:
        """The block must raise a native dialog, which is accepted. Any other is dismissed."""
        tab, seen = self._tab, len(self._tab.dialogs)
        tab.on_dialog = lambda dialog: dialog.accept(answer)
        yield
        if len(tab.dialogs) == seen:
            tab.settle()
        tab.on_dialog = lambda dialog: dialog.dismiss()
        if len(tab.dialogs) == seen:
            raise Error("the confirmation step is gone")
