"""Seeded defects, and one redesign. Each is applied to the app's answer, or just after it."""

import re
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import Group, User
from todo.models import Comment, Task

REDESIGN = {
    ">Add Task<": ">New task<",
    'value="Submit"': 'value="Save"',
    ">Submit<": ">Save<",
    'value="Add Comment"': 'value="Post comment"',
    " Mark Done ": " Mark as done ",
    "Create new todo list": "New list",
    ">List Name<": ">Name<",
    ">Due Date<": ">Due on<",
    "Edit Task": "Edit",
    "btn-primary": "btn-dark",
}


def done_loses_the_due_date(request, response):
    Task.objects.filter(completed=True).update(due_date=None)


def a_comment_has_the_wrong_author(request, response):
    if "add_comment" in request.POST:
        comment = Comment.objects.latest("id")
        Comment.objects.filter(id=comment.id).update(author=comment.task.created_by)


def a_delete_takes_other_comments(request, response):
    if "submit_delete" in request.POST:
        Comment.objects.all().delete()


def a_new_list_admits_its_maker_elsewhere(request, response):
    if request.method == "POST" and request.path == "/add_list/":
        User.objects.get(id=request.user.id).groups.set(Group.objects.all())


def lists_show_due_dates_a_day_early(request, response):
    def earlier(found):
        return f"{datetime.strptime(found[0], '%m/%d/%Y') - timedelta(days=1):%m/%d/%Y}"

    response.content = re.sub(r"\d\d/\d\d/2040", earlier, response.text)


def a_comment_is_lost(request, response):
    """The control: the plain tests do assert on this."""
    if "add_comment" in request.POST:
        Comment.objects.latest("id").delete()


def redesign(request, response):
    for old, new in REDESIGN.items():
        response.content = response.text.replace(old, new)


def middleware(answer):
    def changed(request):
        response = answer(request)
        if settings.CHANGE:
            globals()[settings.CHANGE](request, response)
        return response

    return changed
