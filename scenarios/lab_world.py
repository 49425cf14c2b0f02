"""The lab, as its scenarios know it. LAB_MUTATIONS=M01,M05 runs them against a changed lab."""

import os
import sys
from contextlib import nullcontext

import httpx

from testdriver import Actor, Login, Mutant, Secret, World, free_port, serve

PLAN = "/api/docs/3"
PASSWORD = Secret("lab-password-7431")


def mutant(name, caught_by):
    return Mutant(
        name, apply=lambda lab: lab.ask("POST", "mutations", json=[name]), caught_by=caught_by
    )


class Lab(World):
    ignore = ["record.audit.*.at"]
    mutants = [
        mutant("M68", caught_by="can_read"),
        mutant("M16", caught_by="cannot_write"),
        mutant("M05", caught_by="cannot_read"),
        mutant("M18", caught_by="is_audited"),
        mutant("M66", caught_by="refusal_is_audited"),
        mutant("M14", caught_by="enforcement_matches_record"),
        mutant("M15", caught_by="other_tenants_see_nothing"),
    ]

    def __init__(self):
        self.base_url = os.environ.get("LAB_URL") or f"http://127.0.0.1:{free_port()}"
        self.channel = httpx.Client(base_url=f"{self.base_url}/_lab", trust_env=False)

    def launch(self):
        if "LAB_URL" in os.environ:
            return nullcontext()
        mutations = os.environ.get("LAB_MUTATIONS", "").replace(",", " ").split()
        port = self.base_url.rpartition(":")[2]
        command = [sys.executable, "-m", "testdriver_lab", "--port", port, *mutations]
        return serve(command, url=self.base_url)

    def ask(self, method, path, **options):
        return self.channel.request(method, path, **options).raise_for_status().json()

    def reset(self):
        self.ask("POST", "reset")

    def record(self):
        return self.ask("GET", "record")

    def enforcement(self, sessions):
        # Writing the text that is already there tries the permission and changes nothing.
        same_text = {"body": self.record()["documents"]["Plan"]["body"]}
        return {
            name: {
                "read": session.get(PLAN).status_code,
                "write": session.put(PLAN, json=same_text).status_code,
            }
            for name, session in sessions.items()
        }

    def whoami(self, session):
        return session.get("/api/me").json()["name"]

    def settle(self):
        self.ask("POST", "settle")

    def version(self):
        return self.ask("GET", "about")["version"]


def in_a_browser(name):
    return Actor(name, login=Login("/login", username=name, password=PASSWORD))


def with_a_token(name):
    def sign_in(session):
        answer = session.post("/api/login", json={"username": name, "password": PASSWORD.reveal()})
        session.headers["Authorization"] = f"Bearer {answer.raise_for_status().json()['token']}"

    return Actor(name, login=Login(call=sign_in))
