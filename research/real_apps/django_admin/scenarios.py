"""Django's admin: forms that the server draws, with dual lists."""

from research.real_apps.world import RealApp, person
from testdriver import Action, Scenario, UseCase


class DjangoAdmin(RealApp):
    name = "django_admin"
    bookkeeping = ["django_session", "django_admin_log", "*.last_login", "*.date_joined"]
    queries = {
        "active": "SELECT username FROM auth_user WHERE is_active",
        "permissions": """
            SELECT username, name FROM auth_user_user_permissions
            JOIN auth_user ON auth_user.id = user_id
            JOIN auth_permission ON auth_permission.id = permission_id""",
        "members": """
            SELECT username, name FROM auth_user_groups JOIN auth_user ON auth_user.id = user_id
            JOIN auth_group ON auth_group.id = group_id""",
        "groups": "SELECT name FROM auth_group",
        "pages": "SELECT title, url FROM django_flatpage",
    }


grant = Action(
    "Give the user {who} the permission {permission}",
    effect=lambda record, who, permission: [who, permission] in record["permissions"],
)
join = Action(
    "Add the user {who} to the group {group}",
    effect=lambda record, who, group: [who, group] in record["members"],
)
leave = Action(
    "Remove the user {who} from the group {group}",
    effect=lambda record, who, group: [who, group] not in record["members"],
)
deactivate = Action(
    "Deactivate the user {who}", effect=lambda record, who: [who] not in record["active"]
)
add_group = Action(
    "Create a group {group}", effect=lambda record, group: [group] in record["groups"]
)
delete_page = Action(
    "Delete the flat page {title}",
    effect=lambda record, title: all(each != title for each, _ in record["pages"]),
)

administering = UseCase("Administering", provenance="agent-from-spec", source="Django's manual")


@administering.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice = DjangoAdmin(), person("alice", "/admin/login/?next=/admin/")


def scenario(*steps):
    return Scenario(administering, world=world, actors=[alice], steps=steps)


new_permission = scenario(
    alice.does(grant, who="bob", permission="Can view flat page").then(grew_by("permissions", 1))
)
join_and_leave = scenario(
    alice.does(join, who="bob", group="Editors").then(grew_by("members", 1)),
    alice.does(leave, who="carol", group="Support").then(grew_by("members", -1)),
)
user_deactivated = scenario(alice.does(deactivate, who="bob").then(grew_by("active", -1)))
new_group = scenario(alice.does(add_group, group="Reviewers").then(grew_by("groups", 1)))
page_goes = scenario(alice.does(delete_page, title="About us").then(grew_by("pages", -1)))
