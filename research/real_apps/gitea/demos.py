"""Plain Playwright, for each goal."""


def open_tab(page, repository, tab):
    page.get_by_role("link", name=f"alice/{repository}", exact=True).first.click()
    page.locator(".secondary-nav").get_by_role("link", name=tab).click()


def open_collaborators(page, repository):
    open_tab(page, repository, "Settings")
    page.get_by_role("link", name="Collaborators").click()
    page.wait_for_load_state()  # its buttons do nothing until the script has run


def row_of(page, who):
    return page.locator(".flex-item").filter(has=page.get_by_text(who, exact=True))


def add_collaborator(page, repository, who):
    open_collaborators(page, repository)
    page.get_by_placeholder("Search users").fill(who)
    page.get_by_role("button", name="Add Collaborator").click()


def remove_collaborator(page, repository, who):
    open_collaborators(page, repository)
    row_of(page, who).get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Yes").click()


def change_access(page, repository, who, level):
    open_collaborators(page, repository)
    row_of(page, who).get_by_role("menu").click()
    row_of(page, who).locator(".menu").get_by_text(level).click()


def join_team(page, organization, team, who):
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("link", name="Organizations").click()
    page.get_by_role("link", name=organization, exact=True).click()
    page.get_by_role("link", name=team, exact=True).click()
    page.get_by_placeholder("Search users").fill(who)
    page.get_by_role("button", name="Add Team Member").click()


def open_issue(page, repository, title):
    open_tab(page, repository, "Issues")
    page.get_by_role("link", name="New Issue").click()
    page.get_by_placeholder("Title").fill(title)
    page.get_by_role("button", name="Create Issue").click()


def close_issue(page, repository, title):
    open_tab(page, repository, "Issues")
    page.get_by_role("link", name=title, exact=True).click()
    page.wait_for_load_state()
    page.get_by_role("button", name="Close Issue").click()


def add_milestone(page, repository, title):
    open_tab(page, repository, "Issues")
    page.get_by_role("main").get_by_role("link", name="Milestones").click()
    page.get_by_role("link", name="New Milestone").click()
    page.get_by_placeholder("Title").fill(title)
    page.get_by_role("button", name="Create Milestone").click()


DEMOS = {
    "Add {who} as a collaborator to the repository {repository}": add_collaborator,
    "Remove the collaborator {who} from the repository {repository}": remove_collaborator,
    "Change the access of the collaborator {who} to the repository {repository} to {level}": (
        change_access
    ),
    "Add {who} to the team {team} of the organization {organization}": join_team,
    "Create an issue {title} in the repository {repository}": open_issue,
    "Close the issue {title} in the repository {repository}": close_issue,
    "Create a milestone {title} in the repository {repository}": add_milestone,
}
