// Fields and forms. A field is {key, label, type, options, optional}.
import { button, dialog, facts, fill, footer, h, kit, popup } from "./ui.js";
import { t } from "./words.js";

const MOST_CHIPS = 5;

function field({ key, label, type = "text", options, optional }, values) {
  const id = design.renamed ? `mat-input-${key}-v2` : key;
  const common = { id, name: design.renamed ? `record[${key}]` : key, required: !optional };
  const store = (event) => (values[key] = event.target.value);
  const labelled = (control) => h("div", { class: `${kit("field")} anchor` }, h("label", { for: id, id: `${id}-label` }, t(label)), control);
  const combobox = { role: "combobox", "aria-haspopup": "listbox", "aria-expanded": "false", "aria-labelledby": `${id}-label` };
  const offer = (anchor, choices, show) => popup(anchor, "listbox", choices.map((choice) =>
    h("div", { role: "option", "aria-selected": String(choice === values[key]), onclick: () => show((values[key] = choice)) }, choice)));

  if (!options) return labelled(h("input", { ...common, type, value: values[key], oninput: store }));
  if (!design.selects) {
    const choices = ["", ...options].map((choice) => h("option", { selected: choice === values[key] }, choice));
    return labelled(h("select", { ...common, onchange: store }, choices));
  }
  if (design.selects === "listbox") {
    const onclick = () => offer(trigger, options, (choice) => fill(trigger, choice));
    const trigger = h("button", { id, type: "button", class: "mdc-select", ...combobox, onclick }, values[key] ?? "Choose");
    return labelled(trigger);
  }
  if (options.length <= MOST_CHIPS) {
    return h("fieldset", {}, h("legend", {}, t(label)), options.map((choice) => h("label", { class: "mdc-chip" },
      h("input", { type: "radio", name: common.name, required: true, value: choice, checked: choice === values[key], onchange: store }), choice)));
  }
  const suggest = (typed) => offer(input, options.filter((choice) => choice.toLowerCase().includes(typed.toLowerCase())), (choice) => (input.value = choice));
  const input = h("input", {
    ...common, ...combobox, "aria-autocomplete": "list", autocomplete: "off", value: values[key],
    onclick: () => suggest(""), oninput: (event) => suggest(store(event)),
  });
  return labelled(input);
}

// With `steps`, a list of [heading, keys], the form is a stepper that ends in a review.
export function form({ fields, initial = {}, steps, submit, save }, close) {
  const values = Object.fromEntries(fields.map(({ key }) => [key, initial[key]]));
  const element = h("form", { onsubmit }), error = h("p", { class: "error", role: "alert" });
  let step = 0, saving = false;
  const shown = () => (steps ? fields.filter(({ key }) => steps[step]?.[1].includes(key)) : fields);
  const isLast = () => !steps || step === steps.length;

  async function onsubmit(event) {
    event.preventDefault();
    const unchosen = shown().find(({ key, options }) => options && !options.includes(values[key]));
    if (unchosen) return fill(error, `${t(unchosen.label)}: choose one from the list.`);
    if (!isLast()) return draw(step + 1);
    if (saving) return;
    saving = true;
    try {
      await save(values, close);
    } catch (problem) {
      if (!problem.refused) throw problem;
      fill(error, problem.message);
    } finally {
      saving = false;
    }
  }

  function draw(next) {
    step = next;
    return fill(element,
      steps && h("h3", {}, `Step ${step + 1} of ${steps.length + 1}: ${steps[step]?.[0] ?? "Review"}`),
      shown().map((each) => field(each, values)),
      steps && isLast() && facts(fields.map(({ key, label }) => [label, values[key]])),
      fill(error),
      footer(button("Cancel", close), step > 0 && button("Back", () => draw(step - 1)),
        button(isLast() ? submit : "Next", null, { type: "submit", class: kit("primary") })));
  }
  return draw(0);
}

export function formDialog(title, description, shape = design.sheets ? "sheet" : "") {
  dialog(title, (close) => form(description, close), { shape });
}
