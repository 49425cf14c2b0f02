"""Sign-in forms whose words or links could mislead."""

import pytest
from werkzeug.utils import redirect

from testdriver.realize.realizer import Realizer
from testdriver.realize.walk import Budget


@pytest.mark.parametrize("label", ["Password", "Private code"])
def test_a_password_may_be_called_a_code(stage, pages, label):
    fields = f"""<label>Project <input name=id></label>
    <label>{label} <input type=password name=secret></label>"""
    page = f"""<form method=post action=/enter>{fields}<button>Get in</button>
    <a href=/remind>Can't remember your password?</a></form>"""
    pages["/enter"] = lambda request: pages.writes.append(dict(request.form)) or redirect("/home")
    pages["/home"] = "<h1>Welcome</h1>"

    def enter(session):
        return Realizer(session, Budget(20)).sign_in("/", "trip", "s3cret", "", None)

    assert stage.act(page, enter).outcome == "done"
    assert stage.writes == [{"id": "trip", "secret": "s3cret"}]
