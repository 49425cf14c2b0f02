"""Wagtail: a content manager, with a React sidebar, and Stimulus on pages that the server draws."""

from research.real_apps.world import RealApp, person
from testdriver import Action, Scenario, UseCase


class Wagtail(RealApp):
    name = "wagtail"
    bookkeeping = [
        "django_session",
        "wagtailadmin_editingsession",
        "wagtailadmin_formstate",
        "wagtailcore_*logentry",
        "wagtailcore_pagesubscription",
        "wagtailcore_referenceindex",
        "wagtailsearch_*",
        "*.dismissibles",  # which hints a person has seen
        "*.last_login",
        "*_at",
    ]
    queries = {
        "active": "SELECT first_name || ' ' || last_name FROM auth_user WHERE is_active",
        "roles": """
            SELECT first_name || ' ' || last_name, name FROM auth_user_groups
            JOIN auth_user ON auth_user.id = user_id JOIN auth_group ON auth_group.id = group_id""",
        "live": "SELECT title FROM wagtailcore_page WHERE live",
        "pages": "SELECT title FROM wagtailcore_page",
        "redirects": "SELECT old_path, redirect_link FROM wagtailredirects_redirect",
        "collections": "SELECT name FROM wagtailcore_collection",
    }


give_role = Action(
    "Give the user {who} the role {role}",
    effect=lambda record, who, role: [who, role] in record["roles"],
)
deactivate = Action(
    "Deactivate the user {who}", effect=lambda record, who: [who] not in record["active"]
)
unpublish = Action(
    "Unpublish the page {title}", effect=lambda record, title: [title] not in record["live"]
)
add_redirect = Action(
    "Add a redirect from {old} to {new}",
    effect=lambda record, old, new: [old, new] in record["redirects"],
)
add_collection = Action(
    "Create a collection {name} under {parent}",
    effect=lambda record, name: [name] in record["collections"],
)
delete_collection = Action(
    "Delete the collection {name}", effect=lambda record, name: [name] not in record["collections"]
)

editing = UseCase("Editing a site", provenance="agent-from-spec", source="Wagtail's user guide")


@editing.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice = Wagtail(), person("alice", "/admin/login/")


def scenario(*steps):
    return Scenario(editing, world=world, actors=[alice], steps=steps)


new_role = scenario(
    alice.does(give_role, who="Bob Stone", role="Moderators").then(grew_by("roles", 1))
)
user_deactivated = scenario(alice.does(deactivate, who="Carol Diaz").then(grew_by("active", -1)))
page_unpublished = scenario(
    alice.does(unpublish, title="Summer sale").then(grew_by("live", -1), grew_by("pages", 0))
)
new_redirect = scenario(
    alice.does(add_redirect, old="/offers", new="https://shop.example.test/sale").then(
        grew_by("redirects", 1)
    )
)
collections = scenario(
    alice.does(add_collection, name="Press photos", parent="Root").then(grew_by("collections", 1)),
    alice.does(delete_collection, name="Logos").then(grew_by("collections", -1)),
)
