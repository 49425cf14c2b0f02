// One form builder serves modals, drawers, pages and the wizard.
import { button, design, h, polaris, select } from "./kit.js";
import { t } from "./words.js";

function field(formName, { name, label, options, number, checkbox, optional }, values) {
  const generated = polaris ? `:r${name.length}${name.charCodeAt(0).toString(36)}:` : null;
  const id = generated ?? (design.routes ? `field-${name}-input` : `${formName}_${name}`);
  const change = (value) => (values[name] = value);
  if (checkbox) {
    const onchange = ({ target }) => change(target.checked);
    const box = h("input", { id, type: "checkbox", checked: values[name], onchange });
    return h("div.form-item", {}, h("label.checkbox-wrapper", {}, box, h("span", {}, t(label))));
  }
  const radio = (value) => h("label.radio-wrapper", {},
    h("input", { type: "radio", name, value, checked: value === values[name], onchange: () => change(value) }),
    h("span", {}, t(value)));
  const numeric = number && (polaris ? { type: "number", step: "any" } : { role: "spinbutton", inputmode: "decimal" });
  const oninput = ({ target }) => change(target.value);
  let control;
  if (!options) control = h("input.input", { id, value: values[name], oninput, autocomplete: "off", "aria-required": `${!optional}`, ...numeric });
  else if (design.radios) control = h("div.radio-group", { id, role: "radiogroup", "aria-label": t(label) }, options.map(radio));
  else control = select({ id, options, value: values[name], change });
  return h("div.form-item", {},
    h("div.form-item-label", {}, h("label", { for: id }, t(label))),
    h("div.form-item-control", {}, control, h("div", { class: "error", "data-error": name })));
}

export function descriptions(pairs) {
  return h("dl.descriptions", {}, pairs.map(([label, value]) =>
    [h("dt", {}, t(label)), h("dd", {}, value === "" || value == null ? "—" : value)]));
}

/** `spec.steps`, if given, lists the fields of each step; a step without any is a review. */
export function form(spec, leave) {
  const values = { ...spec.values };
  const steps = spec.steps ?? [{ fields: spec.fields }];
  const node = h("form.form", { novalidate: true });

  function valid({ name, optional, checkbox }) {
    if (checkbox) return true;
    const fine = optional || `${values[name] ?? ""}`.trim() !== "";
    node.querySelector(`[data-error=${name}]`).textContent = fine ? "" : t("This field is required");
    return fine;
  }

  function show(index) {
    const { fields } = steps[index];
    const last = index === steps.length - 1;
    const submit = button(last ? spec.submit : "Next", null, { type: "submit", look: "primary", danger: spec.danger });
    const summary = spec.fields.map(({ name, label, checkbox }) =>
      [label, checkbox ? (values[name] ? "Yes" : "No") : values[name]]);
    node.replaceChildren(h("div", {},
      spec.steps && h("ol.steps", {}, steps.map(({ title }, at) => h("li", { "aria-current": at === index && "step" }, title))),
      spec.warning && h("p.alert", {}, t(spec.warning)),
      fields.length ? fields.map((each) => field(spec.name, each, values)) : descriptions(summary),
      h("footer.space", {}, index ? button("Back", () => show(index - 1)) : button(spec.dismiss ?? "Cancel", leave), submit)));
    node.onsubmit = async (event) => {
      event.preventDefault();
      if (!fields.map(valid).every(Boolean)) return;
      if (!last) return show(index + 1);
      submit.disabled = true;
      await spec.save(values, leave);
      submit.disabled = false;
    };
  }

  show(0);
  return node;
}
