import os
from pathlib import Path

import psycopg
import pytest


@pytest.fixture(autouse=True)
def tasks():
    with psycopg.connect(os.environ["TODO_DATABASE_URL"]) as connection:
        connection.execute((Path(__file__).parents[1] / "site/tasks.sql").read_text())


@pytest.fixture
def sign_in(new_context):
    def as_(name):
        page = new_context().new_page()
        page.goto("/login/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(os.environ["TODO_PASSWORD"])
        page.get_by_role("button", name="Log in").click()
        return page

    return as_
