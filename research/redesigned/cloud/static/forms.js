// A form is described once, and shown as a dialog, a slide-over, a page, inline or as a wizard.
import { api, data, go, saved } from "./store.js";
import { button, choice, closeDialog, css, dialog, h, uid } from "./ui.js";
import { t } from "./words.js";

const creates = (table, fixed) => (values) => api("POST", table, { ...values, ...fixed });

export const FORMS = {
  project: () => ({
    title: "Create project", home: "/projects", submit: "Create", send: creates("projects"),
    fields: { name: "Name", framework: "Framework" },
  }),
  variable: (project) => ({
    title: "Add variable", home: `/projects/${project}/variables`, send: creates("variables", { project }),
    fields: { key: "Key", value: "Value", environment: "Environment" }, disabled: design.bug === "add_variable_disabled",
  }),
  dotenv: (project) => ({
    title: "Import .env", fields: { line: "KEY=value", environment: "Environment" },
    send: ({ line, environment }) => {
      const [key, ...value] = line.split("=");
      return api("POST", "variables", { project, key, value: value.join("="), environment });
    },
  }),
  domain: (project) => ({
    title: "Add domain", home: `/projects/${project}/domains`, send: creates("domains", { project }), fields: { name: "Domain" },
  }),
  token: () => ({
    title: "Create token", home: "/tokens", submit: "Create", send: creates("tokens"), dead: design.bug === "create_token_dead",
    fields: { name: "Name", scope: "Scope", expiry: "Expires in" }, steps: design.wizard && [["name"], ["scope", "expiry"], []],
  }),
  member: () => ({
    title: "Invite member", home: "/team", submit: "Invite", send: creates("members"),
    fields: { name: "Name", email: "Email", role: "Role" },
  }),
};

export const editForm = (title, table, row, fields) => ({
  title, fields, initial: row, send: (values) => api("PATCH", `${table}/${row.id}`, values),
});

function field(name, label, values) {
  const id = design.slug ? `field-${name}` : uid("control");
  const options = data.choices[name];
  const onchange = (value) => { values[name] = value; };
  return h("div", {}, h("label", { for: id, class: "font-semibold" }, t(label)), options
    ? choice({ id, label: t(label), options, value: values[name], onchange })
    : h("input", {
      id, name: design.slug ? `attributes[${name}]` : name, value: values[name], class: css.input,
      required: true, autocomplete: "off", oninput: ({ target }) => onchange(target.value),
    }));
}

export function form(spec, leave) {
  const names = Object.keys(spec.fields);
  const values = Object.fromEntries(names.map((name) => [name, spec.initial?.[name] ?? data.choices[name]?.[0] ?? ""]));
  const steps = spec.steps || [names];
  const node = h("form", { class: "flex flex-1 flex-col gap-4", "aria-label": t(spec.title) });

  function draw(step) {
    const last = step === steps.length - 1;
    const problem = h("p", { role: "alert", class: "text-red-600", hidden: true });
    const submit = button(last ? spec.submit ?? "Save" : "Continue", null, "primary", { type: "submit" });
    const review = () => h("dl", {}, names.map((name) => [h("dt", "text-gray-500", t(spec.fields[name])), h("dd", {}, values[name])]));
    node.replaceChildren(
      h("div", "flex-1 space-y-4",
        spec.steps && h("p", "text-gray-500", `Step ${step + 1} of ${steps.length}`),
        steps[step].length ? steps[step].map((name) => field(name, spec.fields[name], values)) : review(), problem),
      h("div", "flex justify-end gap-2", leave && button("Cancel", leave), step > 0 && button("Back", () => draw(step - 1)), submit));
    node.onsubmit = async (event) => {
      event.preventDefault();
      if (!last) return draw(step + 1);
      submit.disabled = true;
      try {
        await spec.send(values);
        leave?.();
        saved();
      } catch (error) {
        Object.assign(problem, { hidden: false, textContent: error.message });
        submit.disabled = false;
      }
    };
  }
  draw(0);
  return node;
}

export function openForm(spec) {
  if (design.forms === "page" && spec.home) go(`${spec.home}/new`);
  else dialog(spec.title, form(spec, closeDialog), design.forms === "drawer");
}
