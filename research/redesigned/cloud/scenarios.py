"""Configuring projects, and handing API access from one token to another."""

from typing import Any

from switchable import Switchable

from testdriver import Action, Actor, Login, Scenario, Secret, UseCase


def person(name: str) -> Actor:
    return Actor(name, login=Login("/login", username=name, password=Secret("stratus-demo")))


def matching(rows: Any, **fields: object) -> int:
    return sum(all(row[field] == value for field, value in fields.items()) for row in rows)


world = Switchable()
maya, tomas, priya = person("maya"), person("tomas"), person("priya")

add_variable = Action(
    "Add the variable {key} with value {value} for {environment} to the project {project}",
    effect=lambda record, key, value, environment, project: (
        matching(
            record["variables"], key=key, value=value, environment=environment, project=project
        )
        == 1
    ),
)
remove_domain = Action(
    "Remove the domain {domain} from the project {project}",
    effect=lambda record, domain, project: (
        matching(record["domains"], name=domain, project=project) == 0
    ),
)
pause_project = Action(
    "Pause the project {project}",
    effect=lambda record, project: matching(record["projects"], name=project, paused=True) == 1,
)
change_role = Action(
    "Change the role of {member} to {role}",
    effect=lambda record, member, role: matching(record["members"], name=member, role=role) == 1,
    start="/team",
)
create_token = Action(
    "Create an API token named {name} with scope {scope} that expires in {expiry}",
    effect=lambda record, name, scope, expiry: (
        matching(record["tokens"], name=name, scope=scope, expiry=expiry, status="Active") == 1
    ),
)
revoke_token = Action(
    "Revoke the API token {name}",
    effect=lambda record, name: matching(record["tokens"], name=name, status="Revoked") == 1,
    start="/tokens",
)

configuration = UseCase("Project configuration", provenance="agent-from-spec")
access = UseCase("Team access", provenance="agent-from-spec")


@configuration.claim
def one_domain_is_gone(state: Any) -> bool:
    return len(state.record["domains"]) == len(state.before.record["domains"]) - 1


@configuration.claim
def only_one_project_is_paused(state: Any) -> bool:
    return matching(state.record["projects"], paused=True) == 1


@access.claim
def token_is_active(state: Any, name: str, owner: str) -> bool:
    return matching(state.record["tokens"], name=name, owner=owner, status="Active") == 1


configure_projects = Scenario(
    configuration,
    world=world,
    actors=[maya, tomas],
    steps=[
        maya.does(
            add_variable,
            key="PAYMENT_TIMEOUT_MS",
            value="4500",
            environment="Production",
            project="checkout-api",
        ),
        tomas.does(remove_domain, domain="old.storefront.example", project="storefront").then(
            one_domain_is_gone
        ),
        maya.does(pause_project, project="summer-campaign").then(only_one_project_is_paused),
    ],
)
hand_over_deployments = Scenario(
    access,
    world=world,
    actors=[maya, priya],
    steps=[
        maya.does(change_role, member="Priya Nair", role="Developer"),
        priya.does(create_token, name="release-bot", scope="Deployments", expiry="90 days").then(
            token_is_active(name="release-bot", owner="Priya Nair")
        ),
        maya.does(revoke_token, name="jenkins-prod").then(
            token_is_active(name="jenkins-staging", owner="Sam Okafor")
        ),
    ],
)
