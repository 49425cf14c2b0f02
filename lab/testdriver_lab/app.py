"""Puts the lab's channels together."""

import threading
from collections.abc import Iterable

from flask import Flask, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from testdriver_lab import api, contract, observation, pages
from testdriver_lab.service import Lab, Refused
from testdriver_lab.write_log import WriteLog


def create_app(mutations: Iterable[str] = ()) -> Flask:
    app = Flask(__name__)
    lab = app.extensions["lab"] = Lab(mutations)
    for channel in (pages, api, observation, contract):
        app.register_blueprint(channel.blueprint)
    WriteLog(app, "/_lab", lambda: lab.state.record())
    one_at_a_time = threading.Lock()

    @app.before_request
    def lock() -> None:
        one_at_a_time.acquire()

    @app.teardown_request
    def unlock(_: BaseException | None) -> None:
        one_at_a_time.release()

    @app.errorhandler(Refused)
    def refused(error: Refused) -> ResponseReturnValue:
        if request.blueprint != "pages":
            return jsonify(error=str(error)), error.status
        if error.status == 401:
            return redirect("/login")
        return render_template("refused.html", message=str(error)), error.status

    return app
