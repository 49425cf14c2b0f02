from playwright.sync_api import expect


def test_assigning_a_task(sign_in):
    ann, ben = sign_in("ann"), sign_in("ben")
    ann.get_by_role("link", name="Release").click()
    ann.get_by_role("button", name="Add Task").click()
    ann.get_by_label("Task", exact=True).fill("Tag the build")
    ann.get_by_label("Due Date").fill("2040-05-17")
    ann.get_by_label("Assigned To").select_option(label="Ben  (ben)")
    ann.get_by_role("button", name="Submit").click()
    expect(ann.get_by_role("link", name="Tag the build")).to_be_visible()
    ben.goto("/mine/")
    expect(ben.get_by_text("Tag the build")).to_be_visible()


def test_finishing_a_task(sign_in):
    ann, ben = sign_in("ann"), sign_in("ben")
    ben.goto("/1/release/")
    ben.get_by_role("link", name="Write the changelog").click()
    ben.get_by_role("button", name="Mark Done").click()
    expect(ben.get_by_role("alert")).to_contain_text("Task status changed")
    ann.goto("/1/release/")
    expect(ann.get_by_text("Write the changelog")).not_to_be_visible()
    ann.get_by_role("link", name="View completed tasks").click()
    expect(ann.get_by_text("Write the changelog")).to_be_visible()


def test_discussing_a_task(sign_in):
    ann, ben = sign_in("ann"), sign_in("ben")
    ben.goto("/task/1/")
    ben.locator("[name=comment-body]").fill("Does it cover the API?")
    ben.get_by_role("button", name="Add Comment").click()
    ann.goto("/task/1/")
    expect(ann.get_by_text("Does it cover the API?")).to_be_visible()
    ann.locator("[name=comment-body]").fill("It does now")
    ann.get_by_role("button", name="Add Comment").click()
    ben.goto("/task/1/")
    expect(ben.get_by_text("It does now")).to_be_visible()


def test_deleting_a_task(sign_in):
    ann, ben = sign_in("ann"), sign_in("ben")
    ann.goto("/1/release/")
    ann.get_by_role("link", name="Drop the old API").click()
    ann.once("dialog", lambda dialog: dialog.accept())
    ann.get_by_role("button", name="Delete").click()
    expect(ann.get_by_text("has been deleted")).to_be_visible()
    ben.goto("/1/release/")
    expect(ben.get_by_text("Drop the old API")).not_to_be_visible()
    expect(ben.locator("#tasktable tr[id]")).to_have_count(2)


def test_a_list_stays_in_its_group(sign_in):
    ann, ben, cy = sign_in("ann"), sign_in("ben"), sign_in("cy")
    ann.get_by_role("link", name="Create new todo list").click()
    ann.get_by_label("List Name").fill("Roadmap")
    ann.get_by_label("Group").select_option(label="Engineering")
    ann.get_by_role("button", name="Submit").click()
    ben.goto("/")
    expect(ben.get_by_text("Roadmap")).to_be_visible()
    cy.goto("/")
    expect(cy.get_by_text("Leads")).to_be_visible()
    expect(cy.get_by_text("Roadmap")).not_to_be_visible()
