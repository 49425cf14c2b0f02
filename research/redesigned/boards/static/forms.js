// The app's forms, and the places where a design can show them.
import { go, workspace, write } from "./store.js";
import { button, dialog, h, kit, newId, radios, row, select } from "./ui.js";
import { design, t } from "./words.js";

export const ROLES = ["Admin", "Member", "Viewer"];
export const PRIORITIES = ["Low", "Medium", "High", "Urgent"];
export const assignees = () =>
  ["Unassigned", ...workspace.members.filter((m) => m.role !== "Viewer").map((m) => m.name)];

export const FORMS = {
  tasks: () => ({
    title: "New task", verb: "Create task",
    send: (values) => write("POST", "tasks", values, "Task created"),
    fields: [
      { name: "title", label: "Title", required: true },
      { name: "description", label: "Description", tag: "textarea" },
      { name: "project", label: "Project", options: workspace.projects.map((p) => p.name), required: true },
      { name: "priority", label: "Priority", options: PRIORITIES, value: "Medium" },
    ],
  }),
  members: () => ({
    title: "Invite member", verb: "Send invite",
    send: (values) => write("POST", "invites", values, "Invitation sent"),
    fields: [
      { name: "email", label: "Email address", type: "email", required: true },
      { name: "role", label: "Role", options: ROLES, value: "Member" },
    ],
  }),
  projects: () => ({
    title: "New project", verb: "Create project", send: (values) => write("POST", "projects", values),
    fields: [{ name: "name", label: "Name", required: true }],
  }),
};

function field({ name, label, options, tag = "input", type }, values) {
  const id = design.v2Routes ? `field-${name}` : `${newId()}-form-item`;
  const props = { id, name: design.v2Routes ? `attributes.${name}` : name };
  const set = (value) => { values[name] = value; };
  const choice = design.radios && options?.length <= 4 ? radios : select;
  const control = options
    ? choice(options, values[name], set, { ...props, "aria-labelledby": `${id}-label` })
    : h(tag, { ...props, type, class: kit.input, oninput: (event) => set(event.target.value) });
  if (!options) control.value = values[name];
  return h("div", { class: "grid gap-2" }, h("label", { for: id, id: `${id}-label` }, t(label)), control);
}

export function form({ fields, verb, send }, close) {
  const values = Object.fromEntries(fields.map(({ name, value = "" }) => [name, value]));
  // A wizard asks for the text, then the choices, and ends on a review, which has no fields.
  const steps = design.form === "wizard" && fields.length > 1
    ? [fields.filter((f) => !f.options), fields.filter((f) => f.options), []] : [fields];
  const element = h("form", { class: "grid max-w-lg gap-4" });
  function show(index) {
    const step = steps[index], last = index === steps.length - 1;
    const submit = button(last ? verb : "Next", null, { type: "submit", look: "primary" });
    const error = h("p", { role: "alert", class: "text-destructive" });
    element.replaceChildren(
      steps.length > 1 ? h("p", {}, `Step ${index + 1} of ${steps.length}`) : "",
      ...step.length ? step.map((each) => field(each, values))
        : fields.map(({ name, label }) => h("p", {}, `${t(label)}: ${values[name] || "—"}`)),
      error, row(index ? button("Back", () => show(index - 1)) : button("Cancel", close), submit));
    element.onsubmit = async (event) => {
      event.preventDefault();
      const missing = step.find(({ name, required }) => required && !values[name].trim());
      if (missing) return error.replaceChildren(t("{} is required.", t(missing.label)));
      if (!last) return show(index + 1);
      submit.disabled = true;
      if (await send(values)) close();
      submit.disabled = false;
    };
  }
  show(0);
  return element;
}

export const formDialog = (spec) =>
  dialog(spec.title, (close) => form(spec, close), { drawer: design.form === "drawer" });

export function openForm(kind) {
  if (design.form === "page") return go(`/${kind}/new`);
  const slot = document.querySelector(`[data-composer=${kind}]`);
  if (design.form !== "inline" || !slot) return formDialog(FORMS[kind]());
  slot.replaceChildren(h("div", { class: kit.card }, form(FORMS[kind](), () => slot.replaceChildren())));
}
