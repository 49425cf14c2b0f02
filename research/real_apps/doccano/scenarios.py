"""doccano: text annotation, as a single-page app in Vue and Vuetify."""

from research.real_apps.world import RealApp, person
from testdriver import Action, Scenario, UseCase


class Doccano(RealApp):
    name = "doccano"
    bookkeeping = [
        "django_session",
        "authtoken_token",
        "*.last_login",
        "*.created_at",
        "*.updated_at",
        "*.background_color",  # a new label's is drawn at random
        "*.text_color",
    ]
    queries = {
        "projects": "SELECT name, description FROM projects_project",
        "members": """
            SELECT project.name, username, replace(role.name, '_', ' ') FROM projects_member
            JOIN projects_project project ON project.id = project_id
            JOIN auth_user ON auth_user.id = user_id JOIN roles_role role ON role.id = role_id""",
        "labels": """
            SELECT name, text FROM label_types_categorytype
            JOIN projects_project ON projects_project.id = project_id""",
    }


def has_role(record, project, who, role):
    return [project, who, role.lower()] in record["members"]


add_member = Action("Add {who} to the project {project} as {role}", effect=has_role)
change_role = Action("Change the role of {who} in the project {project} to {role}", effect=has_role)
remove_member = Action(
    "Remove the member {who} from the project {project}",
    effect=lambda record, project, who: all(row[:2] != [project, who] for row in record["members"]),
)
add_label = Action(
    "Create a label {label} in the project {project}",
    effect=lambda record, project, label: [project, label] in record["labels"],
)
delete_project = Action(
    "Delete the project {project}",
    effect=lambda record, project: all(name != project for name, _ in record["projects"]),
)

annotating = UseCase("Projects", provenance="agent-from-spec", source="doccano's tutorial")


@annotating.claim
def holds(state, table, row):
    assert row in state.record[table]


@annotating.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice = Doccano(), person("alice", "/auth")


def scenario(*steps):
    return Scenario(annotating, world=world, actors=[alice], steps=steps)


new_member = scenario(
    alice.does(add_member, project="Product reviews", who="bob", role="Annotator").then(
        grew_by("members", 1)
    )
)
new_role = scenario(
    alice.does(
        change_role, project="Product reviews", who="carol", role="Annotation Approver"
    ).then(holds("members", ["Product reviews 2023", "carol", "annotator"]))
)
member_leaves = scenario(
    alice.does(remove_member, project="Support emails", who="dave").then(grew_by("members", -1))
)
new_label = scenario(
    alice.does(add_label, project="Support emails", label="Urgent").then(grew_by("labels", 1))
)
project_goes = scenario(
    alice.does(delete_project, project="Product reviews 2023").then(grew_by("projects", -1))
)
