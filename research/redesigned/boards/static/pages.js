// What each page shows, and what can be done to a task or a member.
import { assignees, formDialog, FORMS, openForm, PRIORITIES, ROLES } from "./forms.js";
import { actionButton, list } from "./list.js";
import { isAdmin, link, redraw, workspace, write } from "./store.js";
import { button, checkbox, confirm, h, row, select } from "./ui.js";
import { design, t } from "./words.js";

const badge = (text) => h("span", { class: "whitespace-nowrap rounded-full bg-muted px-3" }, t(text));

function header(title, kind, allowed = true) {
  const create = actionButton({
    label: FORMS[kind]().title, run: () => openForm(kind), glyph: "plus", look: "primary",
    disabled: kind === "tasks" && design.bug === "new_task_disabled",
  });
  const covered = kind === "members" && design.bug === "invite_covered";
  return [
    h("div", { class: "relative flex items-center justify-between" }, h("h1", {}, t(title)), allowed && create,
      covered && h("div", { class: "trial-notice" }, "Your Business trial ends in 9 days.")),
    h("div", { "data-composer": kind }),
  ];
}

async function updateTask(task, changes) {
  await write("PATCH", `tasks/${task.id}`, changes);
  if (design.bug === "assign_throws" && changes.assignee) task.watchers.push(changes.assignee);
}
const taskSelect = (task, name, label, options) =>
  select(options, task[name], (value) => updateTask(task, { [name]: value }), { "aria-label": t(label) });

function statusAction(task) {
  if (task.status === "Done") return { label: "Reopen", glyph: "undo", run: () => updateTask(task, { status: "Todo" }) };
  const finish = () => updateTask(task, { status: "Done" });
  const ask = () => confirm("Mark this task as done?", task.title, "Confirm", finish, { look: "primary" });
  const style = design.bug === "done_invisible" && "opacity: 0";
  return { label: "Mark done", glyph: "check", run: design.confirms ? ask : finish, style };
}

function taskActions(task) {
  const remove = () => write("DELETE", `tasks/${task.id}`);
  const status = statusAction(task);
  if (design.bug === "done_dead") status.run = () => {};
  return [
    ...design.details || design.doneCheckbox ? [] : [status],
    { label: "Duplicate", run: () => write("POST", "tasks", { ...task, title: `${task.title} (copy)` }) },
    { label: "Delete", run: () => confirm(t("Delete {}?", task.title), "This cannot be undone.", "Delete", remove) },
  ];
}

export function tasksPage() {
  const tick = (task) => checkbox(t(statusAction(task).label), task.status === "Done", statusAction(task).run);
  return [header("Tasks", "tasks"), list({
    search: "Search tasks", records: workspace.tasks, actions: taskActions, lanes: ["Todo", "In progress", "Done"],
    bulk: { label: "Mark done", allows: () => true, run: (...tasks) => tasks.forEach((task) => updateTask(task, { status: "Done" })) },
    columns: {
      Title: (task) => row(design.doneCheckbox && tick(task), link(`/tasks/${task.id}`, task.title)),
      Project: (task) => task.project,
      Priority: (task) => badge(task.priority),
      ...design.layout !== "board" && { Status: (task) => badge(task.status) },
      Assignee: (task) => design.details ? t(task.assignee) : taskSelect(task, "assignee", "Assignee", assignees()),
    },
  })];
}

export function taskPage(id) {
  const task = workspace.tasks.find((each) => each.id === Number(id));
  if (!task) return h("h1", {}, "Task not found");
  return [
    h("h1", {}, task.title), row(task.project, badge(task.status)), h("p", {}, task.description),
    row(t("Assignee"), taskSelect(task, "assignee", "Assignee", assignees())),
    row(t("Priority"), taskSelect(task, "priority", "Priority", PRIORITIES)),
    row(actionButton(statusAction(task))),
  ];
}

export function projectsPage() {
  const count = (project) => String(workspace.tasks.filter((task) => task.project === project.name).length);
  const columns = { Name: (project) => project.name, Tasks: count };
  return [header("Projects", "projects"), list({ search: "Search projects", records: workspace.projects, columns })];
}

const manageable = (member) => isAdmin() && member.role !== "Owner" && member.id !== workspace.me.id;

function roleSelect(member) {
  function change(role) {
    const save = () => write("PATCH", `members/${member.id}`, { role });
    if (!design.confirms) return save();
    const text = `${member.name} will have the ${role} role.`;
    confirm("Change role?", text, "Change role", save, { look: "primary", oncancel: redraw });
  }
  return select(ROLES, member.role, change, { "aria-label": t("Role") });
}

const editMember = (member) => formDialog({
  title: `Edit ${member.name}`, verb: "Save changes",
  fields: [{ name: "role", label: "Role", options: ROLES, value: member.role }],
  send: (values) => write("PATCH", `members/${member.id}`, values),
});

function removeMembers(...members) {
  const remove = () => members.forEach(({ id }) => write("DELETE", `members/${id}`, undefined, "Member removed"));
  if (design.bug === "no_confirmation") return remove();
  const [verb, cancel] = design.bug === "swapped_labels" ? ["Cancel", "Remove member"] : ["Remove member", "Cancel"];
  const names = members.map((member) => member.name).join(", ");
  confirm(t("Remove {}?", names), "They will lose access to all projects.", verb, remove, { cancel });
}

export const membersPage = () => [
  header("Members", "members", isAdmin()),
  list({
    search: "Search members", records: workspace.members,
    bulk: { label: "Remove", allows: manageable, run: removeMembers },
    columns: {
      Name: (member) => member.name,
      Email: (member) => member.email,
      Role: (member) => manageable(member) && !design.editMember ? roleSelect(member) : badge(member.role),
    },
    actions: (member) => [
      design.editMember && { label: "Edit", glyph: "pencil", run: () => editMember(member) },
      { label: "Remove", glyph: "trash", run: () => removeMembers(member) },
    ].filter((action) => action && manageable(member)),
  }),
  h("h2", {}, t("Pending invitations")),
  h("ul", { class: "grid gap-2" }, workspace.invites.map(({ id, email, role }) => h("li", {},
    row(email, badge(role), isAdmin() && button("Cancel invitation", () => write("DELETE", `invites/${id}`)))))),
];
