"""Apps for tests to act on."""

import json
from dataclasses import dataclass

from werkzeug.wrappers import Request, Response

from testdriver_lab.service import Lab


@dataclass
class LabServer:
    url: str
    lab: Lab

    def switch(self, *mutations):
        self.lab.standing = list(mutations)
        self.lab.reset()


class Pages(dict):
    """Path -> HTML, or a function of the request. Every other POST is kept in `writes`."""

    def __init__(self):
        super().__init__()
        self.url = ""
        self.writes = []
        self.extra = {}  # more state for the record to show
        self.seen = []

    def __call__(self, environ, start_response):
        request = Request(environ)
        self.seen.append(request)
        return self._answer(request)(environ, start_response)

    def _answer(self, request):
        if request.path == "/_reset":
            self.writes.clear()
            return Response("{}")
        if request.path == "/_record":
            return Response(json.dumps({"writes": self.writes, **self.extra}))
        page = self.get(request.path)
        if callable(page):
            page = page(request)
        elif request.method != "GET":
            fields = {name: ",".join(values) for name, values in request.form.lists()}
            fields |= {name: file.read().decode() for name, file in request.files.items()}
            self.writes.append([request.path, {**request.args, **fields}])
            page = "<p>Done</p>"
        if isinstance(page, Response):
            return page
        if page is None:
            return Response("Not found", 404)
        return Response(f"<!doctype html><meta charset=utf-8>{page}", content_type="text/html")
