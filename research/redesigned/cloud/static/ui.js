// Widgets with the markup of Headless UI: generated ids, ARIA roles and a portal for dialogs.
import { t } from "./words.js";

const KITS = {
  tailwind: {
    primary: "px-3 py-2 rounded-md bg-indigo-600 text-white", danger: "px-3 py-2 rounded-md bg-red-600 text-white",
    plain: "px-3 py-2 rounded-md border bg-white", input: "block w-full px-3 py-2 rounded-md border bg-white text-left",
    card: "p-4 rounded-lg border bg-white", table: "w-full border bg-white", modal: "w-full max-w-md p-6 rounded-lg bg-white shadow-lg",
  },
  bootstrap: {
    primary: "btn btn-primary", danger: "btn btn-danger", plain: "btn", input: "form-control",
    card: "card", table: "table table-striped", modal: "modal-content",
  },
};
const ICONS = {
  add: "M10 4v12M4 10h12", edit: "M4 16l1-4 8-8 3 3-8 8z", check: "M4 10l4 4 8-8", menu: "M3 5h14M3 10h14M3 15h14",
  trash: "M3 6h14M8 6V3h4v3M5 6l1 11h8l1-11", ban: "M5 5l10 10M3 10a7 7 0 1014 0 7 7 0 10-14 0", more: "M10 3v2M10 9v2M10 15v2",
};
export const css = KITS[design.kit ?? "tailwind"];

let serial = 0;
export const uid = (kind) => design.kit ? `${kind}${++serial}` : `headlessui-${kind}-:r${(++serial).toString(36)}:`;

export function h(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const button = (text, onclick, look = "plain", extra = {}) =>
  h("button", { type: "button", class: css[look], onclick, ...extra }, t(text));

export function iconButton(icon, text, onclick, look) {
  const node = button("", onclick, look, { title: t(text) });
  node.innerHTML = `<svg class="block h-5 w-5" viewBox="0 0 20 20" fill="none" stroke="currentColor" stroke-width="2" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  node.append(h("span", "sr-only", t(text)));
  return node;
}

export function toast(text) {
  const node = h("div", "p-4 rounded-lg bg-gray-900 text-white", t(text));
  document.getElementById("toasts").append(node);
  setTimeout(() => node.remove(), 3000);
}

let closePopup = null;
addEventListener("click", () => closePopup?.());
addEventListener("keydown", ({ key }) => key === "Escape" && (closePopup ?? closeDialog)());

// The panel is in the document only while it is open.
function popup(trigger, role, items) {
  const holder = h("div", "relative", trigger);
  trigger.ariaHasPopup = role;
  trigger.ariaExpanded = "false";
  trigger.onclick = trigger.oninput = (event) => {
    event.stopPropagation();
    const toggledOff = trigger.ariaExpanded === "true" && trigger.tagName === "BUTTON";
    closePopup?.();
    if (toggledOff) return;
    const size = role === "menu" ? "w-48" : "w-full";
    const panel = h("div", { role, id: uid(role), class: `absolute right-0 z-10 ${size} rounded-md border bg-white shadow-lg` }, items());
    holder.append(panel);
    trigger.ariaExpanded = "true";
    trigger.setAttribute("aria-controls", panel.id);
    closePopup = () => { panel.remove(); trigger.ariaExpanded = "false"; closePopup = null; };
  };
  return holder;
}

export const menu = (trigger, actions) => popup(trigger, "menu", () => actions.map(({ text, run }) =>
  button(text, run, "plain", { role: "menuitem", class: "block w-full px-3 py-2 text-left" })));

const pressable = (attributes, text, onclick) => h("div", {
  ...attributes, id: uid(attributes.role), tabindex: 0, onclick, onkeydown: (event) => event.key === "Enter" && event.target.click(),
}, text);

export function choice({ id, label, options, value, onchange }) {
  const items = (shown, show) => shown.map((option) => pressable(
    { role: "option", class: "px-3 py-2", "aria-selected": String(option === value) },
    option, () => { show(value = option); onchange(option); }));
  if (design.choice === "native") {
    return h("select", { id, class: css.input, "aria-label": label, onchange: (event) => onchange(event.target.value) },
      options.map((option) => h("option", { selected: option === value }, option)));
  }
  // Only form fields have an id; a radio group is too wide for a table cell.
  if (design.choice === "radio" && id) {
    const radios = options.map((option) => pressable({ role: "radio", class: css.plain, "aria-checked": String(option === value) }, option, () => {
      radios.forEach((radio) => { radio.ariaChecked = String(radio.textContent === option); });
      onchange(option);
    }));
    return h("div", { id, role: "radiogroup", "aria-label": label, class: "flex flex-wrap gap-2" }, radios);
  }
  if (design.choice === "combobox") {
    const input = h("input", { id, value, role: "combobox", "aria-label": label, "aria-autocomplete": "list", autocomplete: "off", class: css.input });
    const matches = (option) => input.value === value || option.toLowerCase().includes(input.value.toLowerCase());
    input.onblur = () => { input.value = value; };
    return popup(input, "listbox", () => items(options.filter(matches), (text) => { input.value = text; }));
  }
  const shown = h("span", "flex-1", value);
  const trigger = h("button", { id: id ?? uid("listbox-button"), type: "button", "aria-label": label, class: css.input },
    h("span", "flex", shown, h("span", { "aria-hidden": "true" }, "▾")));
  return popup(trigger, "listbox", () => items(options, (text) => { shown.textContent = text; }));
}

export function toggle(text, checked, onclick) {
  const id = uid("switch");
  const control = design.kit ? h("input", { id, type: "checkbox", checked, onclick }) : h("button", {
    id, role: "switch", "aria-checked": String(checked), onclick,
    class: `flex w-11 border rounded-full ${checked ? "justify-end bg-indigo-600" : "bg-gray-200"}`,
  }, h("span", "h-5 w-5 rounded-full bg-white"));
  return h("div", "flex items-center gap-2", control, h("label", { for: id }, t(text)));
}

const portal = document.getElementById("headlessui-portal-root");

export function closeDialog() {
  portal.replaceChildren();
  document.getElementById("app").inert = false;
}

export function dialog(title, content, drawer = false) {
  const id = uid("dialog-title");
  const panel = h("div", `${drawer ? "flex flex-col h-full w-96 p-6 bg-white" : css.modal} space-y-4`,
    h("h2", { id, class: "text-xl font-semibold" }, t(title)), content);
  portal.replaceChildren(h("div", {
    role: "dialog", "aria-modal": "true", "aria-labelledby": id, "data-headlessui-state": !design.kit && "open",
    class: `fixed inset-0 z-40 flex items-center bg-black/30 ${drawer ? "justify-end" : "justify-center"}`,
  }, panel));
  if (drawer && design.bug === "save_covered") {
    panel.append(h("aside", "fixed right-0 bottom-0 z-50 h-24 w-96 p-4 bg-gray-900 text-white", "Need a hand? Support replies within an hour."));
  }
  document.getElementById("app").inert = true;
  panel.querySelector("input, button")?.focus();
}

export function confirm({ verb, subject, note = "This cannot be undone.", typed = false, run }) {
  const labels = design.bug === "confirm_labels_swapped" ? [verb, "Cancel"] : ["Cancel", verb];
  const accept = button(labels[1], () => { closeDialog(); run(); }, "danger", { disabled: typed });
  dialog(`${t(verb)}: ${subject}`, [
    h("p", "text-gray-500", t(note)),
    typed && h("label", "block", `Type ${subject} to confirm`,
      h("input", { class: css.input, oninput: ({ target }) => { accept.disabled = target.value !== subject; } })),
    h("div", "flex justify-end gap-2", button(labels[0], closeDialog), accept),
  ]);
}
