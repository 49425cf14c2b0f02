import { FORMS, editForm, form, openForm } from "./forms.js";
import { list } from "./lists.js";
import { api, data, go, here, link, saved, write } from "./store.js";
import { button, choice, confirm, css, h, iconButton, toggle, uid } from "./ui.js";
import { t } from "./words.js";

const heading = (text, tag = "h1") => h(tag, "flex-1 text-xl font-semibold", t(text));
const statusOf = (project) => t(project.paused ? "Paused" : "Running");

// A list under its heading, with the form that adds to it.
function section(title, spec, content, { tag, extra } = {}) {
  if (here() === `${spec.home}/new`) return [heading(spec.title, tag), h("div", `${css.card} max-w-md`, form(spec, () => go(spec.home)))];
  const open = spec.dead ? null : () => openForm(spec);
  const add = design.icons ? iconButton("add", spec.title, open, "primary") : button(spec.title, open, "primary", { disabled: spec.disabled });
  const inline = design.forms === "inline" && title !== "Projects";
  return [
    h("div", "flex items-center gap-2", heading(title, tag), extra, !inline && add),
    inline && h("section", `${css.card} space-y-4`, h("h3", {}, t(spec.title)), form(spec)),
    content,
  ];
}

export function projects() {
  const open = (project, text) => link(`/projects/${project.name}`, { class: "text-indigo-600" }, text);
  const table = design.projects === "table";
  return section("Projects", FORMS.project(), list({
    rows: data.projects, cards: !table,
    columns: {
      Name: (row) => table ? row.name : open(row, row.name), Framework: (row) => row.framework, Status: statusOf,
      ...table && { Details: (row) => open(row, "Manage") },
    },
  }));
}

const overview = (project) => h("div", `${css.card} space-y-4`,
  h("p", {}, `Framework: ${project.framework}`), h("p", {}, `Status: ${statusOf(project)}`));

const variables = ({ name }) => section("Environment variables", FORMS.variable(name), list({
  rows: data.variables.filter((row) => row.project === name),
  columns: { Key: (row) => row.key, Value: (row) => row.value, Environment: (row) => row.environment },
  actions: (row) => [{ text: "Edit", icon: "edit", run: () => openForm(editForm("Edit variable", "variables", row, { value: "Value" })) }],
  removal: { text: "Delete", icon: "trash", send: (row) => write("DELETE", `variables/${row.id}`) },
}), { tag: "h2", extra: button("Import .env", () => openForm(FORMS.dotenv(name))) });

const domains = ({ name }) => section("Domains", FORMS.domain(name), list({
  rows: data.domains.filter((row) => row.project === name),
  columns: { Domain: (row) => row.name, Status: (row) => t(row.verified ? "Verified" : "Pending") },
  actions: (row) => [{ text: "Verify", icon: "check", run: () => write("PATCH", `domains/${row.id}`, { verified: true }) }],
  removal: { text: "Remove", icon: "trash", bulk: true, send: (row) => write("DELETE", `domains/${row.id}`) },
}), { tag: "h2" });

function settings({ id, name, paused }) {
  const note = "A paused project serves no traffic.";
  const verb = paused ? "Resume project" : "Pause project";
  const run = () => write("PATCH", `projects/${id}`, { paused: !paused });
  const press = (event) => {
    event.preventDefault();
    if (design.careful) confirm({ verb, subject: name, note, run });
    else run();
  };
  return h("div", `${css.card} space-y-4`,
    design.pause === "button" ? button(verb, press, "danger") : toggle("Pause project", paused, press), h("p", "text-gray-500", t(note)));
}

const TABS = {
  overview: ["Overview", overview], variables: ["Environment variables", variables],
  domains: ["Domains", domains], settings: ["Settings", settings],
};

export function project(name, tab = "overview") {
  const found = data.projects.find((row) => row.name === name);
  if (!found || !TABS[tab]) return heading("Page not found");
  const path = (key) => `/projects/${name}/${key}`;
  const current = design.hub && tab !== "overview" ? "settings" : tab;
  const tabs = (design.hub ? ["overview", "settings"] : Object.keys(TABS)).map((key) => h("button", {
    role: "tab", id: uid("tabs-tab"), class: "px-3 py-2", "aria-selected": String(key === current), onclick: () => go(path(key)),
  }, t(TABS[key][0])));
  const hub = design.hub && current === "settings" && h("nav", { "aria-label": "Project settings", class: "flex flex-col w-48" },
    ["settings", "variables", "domains"].map((key) =>
      link(path(key), { class: "px-3 py-2", "aria-current": key === tab && "page" }, key === "settings" ? "General" : TABS[key][0])));
  return [
    h("h1", "text-xl font-semibold", name),
    h("div", { role: "tablist", class: "flex border-b" }, tabs),
    h("div", { role: "tabpanel", class: "flex gap-4" }, hub, h("div", "flex-1 space-y-4", TABS[tab][1](found))),
  ];
}

export const tokens = () => section("API tokens", FORMS.token(), list({
  rows: data.tokens,
  columns: {
    Name: (row) => row.name, Scope: (row) => row.scope, "Expires in": (row) => row.expiry,
    Owner: (row) => row.owner, Status: (row) => t(row.status),
  },
  removal: {
    text: "Revoke", icon: "ban", bulk: true, applies: (row) => row.status === "Active",
    send: (row) => write("PATCH", `tokens/${row.id}`, { status: "Revoked" }),
  },
}));

export function team() {
  const manageable = (row) => data.me.role === "Admin" && row.id !== data.me.id;
  const staged = new Map();
  const send = (role, row) => write("PATCH", `members/${row.id}`, { role });
  const save = design.role === "staged" && button("Save changes", () => staged.forEach(send), "primary", { disabled: true });

  async function change(row, role) {
    if (save) {
      staged.set(row, role);
      save.disabled = false;
    } else if (design.careful) {
      // The list goes on showing the stored role until the change is confirmed.
      dispatchEvent(new Event("stale"));
      confirm({ verb: "Change role", subject: row.name, note: `The new role will be ${role}.`, run: () => send(role, row) });
    } else if (design.bug === "role_page_error") {
      dispatchEvent(new Event("redraw"));
      const answer = await api("PATCH", `members/${row.id}`, { role });
      row.role = answer.member.role;
      saved();
    } else send(role, row);
  }
  const roleCell = (row) => design.role === "dialog" || !manageable(row) ? row.role
    : choice({ label: t("Role"), options: data.choices.role, value: row.role, onchange: (role) => change(row, role) });
  const edit = (row) => openForm(editForm(`Change role: ${row.name}`, "members", row, { role: "Role" }));

  return section("Team", FORMS.member(), list({
    rows: data.members,
    columns: { Name: (row) => row.name, Email: (row) => row.email, Role: roleCell },
    actions: (row) => [design.role === "dialog" && manageable(row) && { text: "Change role", icon: "edit", run: () => edit(row) }],
    removal: { text: "Remove from team", icon: "trash", applies: manageable, send: (row) => write("DELETE", `members/${row.id}`) },
  }), { extra: save });
}
