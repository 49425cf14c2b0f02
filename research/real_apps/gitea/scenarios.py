"""Gitea: a code forge, drawn by the server, with Fomantic UI's widgets and some Vue."""

from research.real_apps.gitea import app
from research.real_apps.world import RealApp, person
from testdriver import Action, Scenario, UseCase


class Gitea(RealApp):
    name = "gitea"
    restored = ["data/gitea-repositories"]
    bookkeeping = [
        *("action", "app_state", "auth_token", "issue_user", "notification", "user_setting"),
        *("issue_content_history", "language_stat", "repo_indexer_status", "repo_license"),
        *("access.id", "*_unix", "*size", "user.language", "user.avatar", "user.diff_view_style"),
    ]
    queries = {
        "collaborators": """
            SELECT repository.name, user.name, CASE mode WHEN 1 THEN 'Read' WHEN 2 THEN 'Write'
            ELSE 'Administrator' END FROM collaboration
            JOIN user ON user.id = user_id JOIN repository ON repository.id = repo_id""",
        "teams": """
            SELECT team.name, user.name FROM team_user
            JOIN team ON team.id = team_id JOIN user ON user.id = uid""",
        "issues": """
            SELECT repository.name, issue.name, is_closed FROM issue
            JOIN repository ON repository.id = repo_id""",
        "milestones": """
            SELECT repository.name, milestone.name FROM milestone
            JOIN repository ON repository.id = repo_id""",
    }

    def command(self, folder, argument):
        return [*app.configure(folder, argument, self.base_url), "web"]

    def seed(self, folder):
        app.seed(folder)

    def reset(self):
        super().reset()
        app.hand_over(self.folder / self.restored[0])


def has_access(record, repository, who):
    return any(row[:2] == [repository, who] for row in record["collaborators"])


add_collaborator = Action(
    "Add {who} as a collaborator to the repository {repository}", effect=has_access
)
remove_collaborator = Action(
    "Remove the collaborator {who} from the repository {repository}",
    effect=lambda record, repository, who: not has_access(record, repository, who),
)
change_access = Action(
    "Change the access of the collaborator {who} to the repository {repository} to {level}",
    effect=lambda record, repository, who, level: (
        [repository, who, level] in record["collaborators"]
    ),
)
join_team = Action(
    "Add {who} to the team {team} of the organization {organization}",
    effect=lambda record, who, team: [team, who] in record["teams"],
)
open_issue = Action(
    "Create an issue {title} in the repository {repository}",
    effect=lambda record, repository, title: [repository, title, 0] in record["issues"],
)
close_issue = Action(
    "Close the issue {title} in the repository {repository}",
    effect=lambda record, repository, title: [repository, title, 1] in record["issues"],
)
add_milestone = Action(
    "Create a milestone {title} in the repository {repository}",
    effect=lambda record, repository, title: [repository, title] in record["milestones"],
)

working = UseCase("Working together", provenance="agent-from-spec", source="Gitea's manual")


@working.claim
def grew_by(state, table, rows):
    assert len(state.record[table]) - len(state.before.record[table]) == rows


world, alice = Gitea(), person("alice", "/user/login")


def scenario(*steps):
    return Scenario(working, world=world, actors=[alice], steps=steps)


collaborators = scenario(
    alice.does(add_collaborator, repository="handbook", who="bob").then(
        grew_by("collaborators", 1)
    ),
    alice.does(remove_collaborator, repository="handbook", who="carol").then(
        grew_by("collaborators", -1)
    ),
)
new_access = scenario(
    alice.does(change_access, repository="handbook", who="carol", level="Read").then(
        grew_by("collaborators", 0)
    )
)
new_team_member = scenario(
    alice.does(join_team, organization="harbour", team="Writers", who="bob").then(
        grew_by("teams", 1)
    )
)
issues = scenario(
    alice.does(open_issue, repository="handbook", title="Add a glossary").then(
        grew_by("issues", 1)
    ),
    alice.does(close_issue, repository="handbook", title="Broken links").then(grew_by("issues", 0)),
)
new_milestone = scenario(
    alice.does(add_milestone, repository="handbook", title="Spring edition").then(
        grew_by("milestones", 1)
    )
)
