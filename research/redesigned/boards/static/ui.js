// Widgets, in the markup of shadcn/Radix or of MUI.
import { design, t } from "./words.js";

const mui = design.kit === "mui";
const BUTTON = "inline-flex h-9 items-center gap-2 whitespace-nowrap rounded-md px-3 font-medium";
const MUI_BUTTON = "MuiButtonBase-root MuiButton-root";
export const kit = mui ? {
  primary: `${MUI_BUTTON} MuiButton-contained css-1hw9j7s`,
  danger: `${MUI_BUTTON} MuiButton-contained MuiButton-colorError css-ke5b6m`,
  outline: `${MUI_BUTTON} MuiButton-outlined css-79xub`, ghost: `${MUI_BUTTON} css-1ujsas3`,
  input: "MuiInputBase-input MuiOutlinedInput-input css-1x5jdmq",
  select: "MuiSelect-select MuiOutlinedInput-input css-qiwgdb",
  popup: "MuiPaper-root MuiMenu-paper css-pwxzbm", item: "MuiButtonBase-root MuiMenuItem-root",
  dialog: "MuiPaper-root MuiDialog-paper css-uhb5lp", backdrop: "MuiBackdrop-root css-919eu4",
  card: "MuiPaper-root MuiCard-root css-s18byi", toast: "MuiSnackbarContent-root css-1eqdgzv",
} : {
  primary: `${BUTTON} bg-primary`, danger: `${BUTTON} bg-destructive`,
  outline: `${BUTTON} border bg-background`, ghost: `${BUTTON} hover:bg-accent`,
  input: "h-9 rounded-md border bg-background px-3", select: `${BUTTON} justify-between border`,
  popup: "max-h-80 overflow-auto rounded-md border bg-background p-1 shadow-md",
  item: "flex cursor-default rounded-md px-3 py-1.5 hover:bg-accent",
  dialog: "fixed top-1/2 left-1/2 grid w-full max-w-lg -translate-1/2 gap-4 rounded-md bg-background p-6",
  backdrop: "fixed inset-0 bg-black/50", card: "grid gap-2 rounded-md border bg-background p-3",
  toast: "rounded-md border bg-background p-3 shadow-md",
};

let serial = 0;
export const newId = () => `${mui ? "" : "radix-"}:r${(serial++).toString(32)}:`;

export function h(tag, props, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(props)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat(3).filter(Boolean));
  return element;
}
export const row = (...children) => h("div", { class: "flex items-center gap-2" }, children);

const ICONS = {
  plus: "M12 5v14M5 12h14", check: "M4 12l5 5L20 6", trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  x: "M6 6l12 12M18 6L6 18", undo: "M9 4L4 9l5 5M4 9h11a5 5 0 010 10h-4", chevron: "M6 9l6 6 6-6",
  ellipsis: "M4 12h2M11 12h2M18 12h2", pencil: "M4 20l1-5L16 4l4 4L9 19z",
};
function icon(name) {
  const svg = `<svg aria-hidden="true" viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return document.createRange().createContextualFragment(svg);
}

export function button(label, onclick, { look = "outline", glyph, ...props } = {}) {
  const base = { type: "button", class: kit[look], onclick, ...props };
  if (!glyph) return h("button", base, t(label));
  if (mui) return h("button", { ...base, "aria-label": t(label) }, icon(glyph));
  return h("button", base, icon(glyph), h("span", { class: "sr-only" }, t(label)));
}

// Each portal is modal: it hides what is beneath from assistive technology, and Escape closes it.
const layers = [];
addEventListener("keydown", (event) => event.key === "Escape" && layers.at(-1)?.());
function portal(content, backdropClass, { sticky, onclose } = {}) {
  const opener = document.activeElement;
  const beneath = [...document.querySelectorAll("#root, [data-portal]")].filter((e) => !e.ariaHidden);
  const backdrop = h("div", { class: backdropClass, "aria-hidden": "true", onclick: () => sticky || close() });
  const layer = h("div", { "data-portal": "", role: mui && "presentation" }, backdrop, content);
  function close() {
    layer.remove();
    layers.splice(layers.indexOf(close), 1);
    beneath.forEach((element) => element.removeAttribute("aria-hidden"));
    opener.focus();
    onclose?.();
  }
  beneath.forEach((element) => element.setAttribute("aria-hidden", "true"));
  layers.push(close);
  document.body.append(layer);
  content.querySelector("input, [role=option], [role=menuitem], button")?.focus({ preventScroll: true });
  return close;
}

function popup(trigger, role, items, searchable) {
  const entries = items.map(({ label, run, selected }) => h(mui ? "li" : "div", {
    role: role === "menu" ? "menuitem" : "option", class: kit.item, tabindex: -1,
    "aria-selected": selected?.toString(), onclick: () => { close(); run(); },
    onkeydown: ({ key, target }) => {
      if (key === "Enter") setTimeout(() => target.click());
      ({ ArrowDown: target.nextSibling, ArrowUp: target.previousSibling })[key]?.focus();
    },
  }, t(label)));
  const list = h(mui ? "ul" : "div", { role, id: newId() }, entries);
  const matching = (text) => entries.filter((e) => e.textContent.toLowerCase().includes(text.toLowerCase()));
  const search = searchable && h("input", {
    role: "combobox", "cmdk-input": "", "aria-expanded": "true", "aria-controls": list.id,
    class: kit.input, placeholder: "Search…",
    oninput: () => list.replaceChildren(...matching(search.value)),
    onkeydown: ({ key }) => key === "Enter" && setTimeout(() => list.firstChild?.click()),
  });
  const panel = h("div", { class: kit.popup, style: "position: fixed; min-width: 11rem" }, search, list);
  const show = (open) => {
    trigger.ariaExpanded = open;
    if (!mui) trigger.dataset.state = open ? "open" : "closed";
  };
  const close = portal(panel, "fixed inset-0", { onclose: () => show(false) });
  show(true);
  trigger.setAttribute("aria-controls", list.id);
  const { left, bottom } = trigger.getBoundingClientRect();
  panel.style.left = `${Math.min(left, innerWidth - panel.offsetWidth - 8)}px`;
  panel.style.top = `${Math.min(bottom + 4, innerHeight - panel.offsetHeight - 8)}px`;
}

export function menu(label, items, options = { glyph: "ellipsis", look: "ghost" }) {
  const props = { id: newId(), "aria-haspopup": "menu", "aria-expanded": "false", ...options };
  const trigger = button(label, () => popup(trigger, "menu", items), props);
  return trigger;
}

export function select(options, value, onpick, props) {
  if (design.picker === "native") {
    return h("select", { ...props, class: kit.input, onchange: (event) => onpick(event.target.value) },
      !value && h("option", { value: "", selected: true, disabled: true }, t("Select…")),
      options.map((option) => h("option", { value: option, selected: option === value }, t(option))));
  }
  const shown = h("span", {}, t(value || "Select…"));
  const pick = (option) => { value = option; shown.textContent = t(option); onpick(option); };
  const items = () => options.map((label) => ({ label, selected: label === value, run: () => pick(label) }));
  const trigger = h(mui ? "div" : "button", {
    ...props, ...(mui ? { tabindex: 0 } : { type: "button", "data-state": "closed" }),
    role: "combobox", class: kit.select, "aria-haspopup": "listbox", "aria-expanded": "false",
    onclick: () => popup(trigger, "listbox", items(), design.picker === "search" && options.length > 4),
    onkeydown: ({ key }) => key === "ArrowDown" && trigger.click(),
  }, shown, icon("chevron"));
  return trigger;
}

export function radios(options, value, onpick, props) {
  const group = h("div", { ...props, role: "radiogroup", class: "flex gap-4" }, options.map((option) => {
    const radio = h("button", {
      type: "button", role: "radio", id: newId(), value: option, class: "size-4 rounded-full border",
      "aria-checked": String(option === value),
      onclick: () => {
        group.querySelectorAll("button").forEach((each) => { each.ariaChecked = each === radio; });
        onpick(option);
      },
    });
    return row(radio, h("label", { for: radio.id }, t(option)));
  }));
  return group;
}

export const checkbox = (label, checked, onclick) => h("button", {
  type: "button", role: "checkbox", class: "size-4 border", onclick,
  "aria-label": label, "aria-checked": String(checked),
});

export function dialog(title, body, { role = "dialog", drawer } = {}) {
  const id = newId(), alert = role === "alertdialog";
  const close = portal(
    h("div", { role, "aria-modal": "true", "aria-labelledby": id, class: kit.dialog, "data-side": drawer && "right" },
      h("div", { class: "flex items-center justify-between" }, h("h2", { id }, t(title)),
        !alert && button("Close", () => close(), { look: "ghost", glyph: "x" })),
      body(() => close())),
    kit.backdrop, { sticky: alert });
}

export function confirm(title, text, verb, run, { look = "danger", cancel = "Cancel", oncancel } = {}) {
  dialog(title, (close) => [
    h("p", { class: "text-muted-foreground" }, t(text)),
    row(button(cancel, () => { close(); oncancel?.(); }), button(verb, () => { close(); run(); }, { look })),
  ], { role: "alertdialog" });
}

export function toast(text) {
  const note = h("li", { role: mui ? "alert" : "status", class: kit.toast }, t(text));
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), 4000);
}
