// Each page is an async function from the rest of its address to its content.
import { api, go, perform, refresh, url } from "./client.js";
import { form, formDialog } from "./forms.js";
import { actionButton, bug, button, confirmed, facts, fill, h, iconButton, kit, list, notify } from "./ui.js";
import { t } from "./words.js";

const REQUEST = [
  { key: "kind", label: "Type", options: ["Annual leave", "Sick leave", "Parental leave", "Training", "Unpaid leave"] },
  { key: "first", label: bug("dates_mislabelled") ? "Last day" : "First day", type: "date" },
  { key: "last", label: bug("dates_mislabelled") ? "First day" : "Last day", type: "date" },
  { key: "note", label: "Note" },
];
const PROFILE = {
  Personal: [{ key: "name", label: "Name" }, { key: "email", label: "Email", type: "email" }, { key: "phone", label: "Phone", optional: true }],
  Job: [
    { key: "title", label: "Job title" },
    { key: "department", label: "Department", options: ["Design", "Engineering", "Finance", "Operations", "People", "Sales", "Support"] },
    { key: "office", label: "Office", options: ["Berlin", "London", "Remote", "Stockholm"] },
  ],
};
const EMPLOYEE = Object.values(PROFILE).flat();
const LEAVE_COLUMNS = { Note: (row) => row.note, Type: (row) => row.kind, "First day": (row) => row.first, "Last day": (row) => row.last };

export const manages = me.role !== "employee";
const heading = (title, ...actions) => h("div", { class: "heading" }, h("h1", {}, t(title)), actions);
const formPage = (title, description, back) => [heading(title), h("div", { class: `${kit("card")} narrow` }, form(description, () => go(back)))];
const create = (label, run) => design.fab ? iconButton("+", label, run, { class: "mdc-fab" }) : button(label, run, { class: kit("primary") });
const nameOf = (people, id) => people.find((each) => each.id === id)?.name;
const summary = (row) => `${row.note}, ${row.first} – ${row.last}`;

const saving = (message, send) => async (values, close) => {
  await send(values);
  close();
  notify(message);
  refresh();
};

function leaveTabs(current) {
  const tab = ([section, label]) => button(label, () => go(url(section)), { role: "tab", "aria-selected": String(section === current) });
  const tabs = [["time-off", "My requests"], ["approvals", "Approvals"]];
  return design.nav === "grouped" && manages && h("div", { role: "tablist" }, tabs.map(tab));
}

export async function timeOff(subpage) {
  const request = {
    fields: REQUEST, submit: "Submit request",
    steps: design.wizard && [["Type of leave", ["kind"]], ["Dates and note", ["first", "last", "note"]]],
    save: saving("Request sent", (values) => api("time-off", "POST", values)),
  };
  if (subpage === "new") return formPage("Request time off", request, url("time-off"));
  const [rows, balance] = await Promise.all([api("time-off"), api("balance").catch(() => null)]);
  const begin = () => design.request === "page"
    ? go(url("time-off", "new"))
    : formDialog("Request time off", request, bug("submit_clipped") ? "short" : undefined);

  async function withdraw(row) {
    const named = bug("confirms_other_row") ? rows[0] : row;
    if (await confirmed("Withdraw this request?", summary(named), "Withdraw")) perform("Request withdrawn", `time-off/${row.id}/withdraw`, "POST");
  }
  return [
    heading("Time off", create("New request", begin), bug("create_covered") && h("aside", { class: "survey" }, "Our yearly staff survey opens soon.")),
    leaveTabs("time-off"),
    balance ? h("p", {}, `${t("Annual leave days left")}: ${balance.days}`) : h("p", { class: "error" }, "Your balance could not be loaded."),
    list({
      rows, name: summary,
      columns: { ...LEAVE_COLUMNS, Status: (row) => h("span", { class: "mdc-chip" }, t(row.status)) },
      actions: (row) => (row.status === "Pending" ? [{ label: "Withdraw", run: () => withdraw(row) }] : []),
    }),
  ];
}

export async function approvals() {
  const [rows, people] = await Promise.all([api("approvals"), api("employees")]);
  const name = (row) => `${nameOf(people, row.employee)}: ${summary(row)}`;
  const labels = bug("decisions_swapped") ? ["Decline", "Approve"] : ["Approve", "Decline"];

  async function approve(row) {
    if (design.careful && !(await confirmed("Approve this request?", name(row), "Approve"))) return;
    perform("Request approved", `approvals/${row.id}/approve`, "POST");
  }
  return [heading("Approvals"), leaveTabs("approvals"), list({
    rows, name,
    columns: { Employee: (row) => nameOf(people, row.employee), ...LEAVE_COLUMNS },
    actions: (row) => [
      { label: labels[0], run: () => approve(row), inRow: { disabled: bug("approve_disabled") } },
      { label: labels[1], run: () => perform("Request declined", `approvals/${row.id}/decline`, "POST") },
    ],
  })];
}

function profile(person, editing) {
  const tab = new URLSearchParams(location.search).get("tab") === "Job" ? "Job" : "Personal";
  const query = design.profile_tabs ? `?tab=${tab}` : "", address = url("employees", person.id);
  const fields = design.profile_tabs ? PROFILE[tab] : EMPLOYEE;
  const store = saving("Saved", async (values) => {
    const saved = await api(`employees/${person.id}`, "PATCH", values);
    if (bug("save_throws")) document.title = saved.employee.name;
  });
  const edit = {
    fields, initial: person, submit: bug("save_mislabelled") ? "Delete employee" : "Save",
    async save(values, close) {
      if (!design.careful || (await confirmed("Save these changes?", person.name, "Confirm"))) await store(values, close);
    },
  };
  if (editing) return formPage("Edit employee", edit, address + query);

  function begin() {
    if (design.edit === "sheet") formDialog("Edit employee", edit);
    else if (design.edit === "inline") fill(card, form(edit, refresh));
    else go(`${address}/edit${query}`);
  }
  const card = h("div", { class: `${kit("card")} narrow` },
    facts(fields.map(({ key, label }) => [label, person[key]])),
    me.role === "hr" && actionButton("Edit", begin, { style: bug("edit_invisible") && "opacity: 0" }));
  const tabs = Object.keys(PROFILE).map((name) => button(name, () => go(`${address}?tab=${name}`), { role: "tab", "aria-selected": String(name === tab) }));
  return [heading(person.name), design.profile_tabs && h("div", { role: "tablist" }, tabs), card];
}

export async function employees(id, subpage) {
  const rows = await api("employees"), person = rows.find((row) => String(row.id) === id);
  if (id) return person ? profile(person, subpage === "edit") : heading("Nothing here");
  const add = () => formDialog("Add employee", { fields: EMPLOYEE, submit: "Save", save: saving("Saved", (values) => api("employees", "POST", values)) });
  return [heading("Employees", me.role === "hr" && create("Add employee", add)), list({
    rows,
    columns: {
      Name: (row) => h("a", { href: url("employees", row.id) }, row.name),
      "Job title": (row) => row.title, Department: (row) => row.department, Office: (row) => row.office,
    },
  })];
}

export async function equipment() {
  const [rows, people] = await Promise.all([api("equipment"), api("employees")]);
  const name = (row) => `${row.tag} ${row.model}`;
  const add = () => formDialog("Add equipment", {
    fields: [{ key: "tag", label: "Asset tag" }, { key: "model", label: "Model" }],
    submit: "Save", save: saving("Saved", (values) => api("equipment", "POST", values)),
  });
  const assign = (row) => formDialog(`${t("Assign equipment")}: ${name(row)}`, {
    fields: [{ key: "holder", label: "Employee", options: people.map((each) => each.name).sort() }],
    submit: "Assign",
    save: saving(bug("false_failure") ? "Error: the equipment could not be assigned" : "Equipment assigned", ({ holder }) =>
      api(`equipment/${row.id}/holder`, "PUT", { holder: people.find((each) => each.name === holder).id })),
  });

  async function remove(row) {
    if (!bug("delete_unconfirmed") && !(await confirmed("Delete this equipment?", name(row), "Delete"))) return;
    perform("Equipment deleted", `equipment/${row.id}`, "DELETE");
  }
  return [heading("Equipment", create("Add equipment", add)), list({
    rows, name,
    columns: { "Asset tag": (row) => row.tag, Model: (row) => row.model, "Held by": (row) => nameOf(people, row.holder) ?? t("In stock") },
    actions: (row) => row.holder
      ? [{ label: "Check in", run: () => perform("Saved", `equipment/${row.id}/holder`, "PUT", { holder: null }) }]
      : [{ label: "Assign", run: () => assign(row), inRow: bug("assign_dead") ? { onclick: null } : {} }, { label: "Delete", run: () => remove(row) }],
  })];
}
