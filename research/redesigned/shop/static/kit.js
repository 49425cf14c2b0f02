// Components with the markup of Ant Design or, under the `kit` switch, of Shopify Polaris.
import { t } from "./words.js";

export const { design } = window.BOOT;
export const polaris = design.kit === "polaris";

// Components name Ant Design's classes; these take their place in the other kit.
const POLARIS = {
  btn: "Button", "btn-primary": "Button--variantPrimary", "btn-link": "Button--variantPlain",
  "btn-dangerous": "Button--toneCritical", input: "TextField__Input", card: "LegacyCard",
  table: "IndexTable__Table", "table-row": "IndexTable__TableRow", tag: "Badge", space: "ButtonGroup",
  "table-cell": "IndexTable__TableCell", modal: "Modal-Dialog__Modal", "modal-wrap": "Backdrop",
  "form-item": "FormLayout__Item", dropdown: "Popover", "layout-sider": "Navigation",
  "menu-item": "Navigation__Item", "dropdown-menu-item": "ActionList__Item", message: "Frame-Toast",
};
const kitClass = (name) => (polaris ? `Polaris-${POLARIS[name] ?? name}` : `ant-${name}`);

/** `h("div.card", {onclick}, …children)`. Classes in the selector belong to the kit. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) node.classList.add(...classes.map(kitClass));
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const ICONS = {
  edit: "M4 20h4L20 8l-4-4L4 16z", copy: "M8 8h12v12H8zM4 16V4h12", close: "M5 5l14 14M19 5L5 19",
  inbox: "M3 4h18v4H3zM5 8v12h14V8M10 12h4", undo: "M9 4L4 9l5 5M4 9h11a5 5 0 010 11h-4",
  delete: "M4 6h16M9 6V3h6v3M6 6l1 15h10l1-15", poweroff: "M12 3v9M7 6a8 8 0 1010 0",
  ellipsis: "M3 12h3M10.5 12h3M18 12h3", down: "M5 9l7 7 7-7",
};

export function icon(name) {
  const node = h("span", { role: "img", "aria-label": name, class: `anticon anticon-${name}` });
  node.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return node;
}

export function button(label, onclick, { look, danger, glyph, ...attributes } = {}) {
  const selector = `button.btn${look ? `.btn-${look}` : ""}${danger ? ".btn-dangerous" : ""}`;
  const named = glyph && { "aria-label": t(label), title: t(label) };
  const content = glyph ? icon(glyph) : h("span", {}, t(label));
  return h(selector, { type: "button", onclick, ...named, ...attributes }, content);
}

export function toast(text, role = "status") {
  const node = document.body.appendChild(h("div.message", { role }, t(text)));
  setTimeout(() => node.remove(), 3000);
}

let floating = null;

export function closeFloating() {
  floating?.node.remove();
  if (floating?.anchor.ariaExpanded) floating.anchor.ariaExpanded = "false";
  floating = null;
}

/** Shows `node` next to `anchor`, from the end of the body, as both libraries' portals do. */
export function float(anchor, node) {
  closeFloating();
  floating = { anchor, node: document.body.appendChild(node) };
  if (anchor.ariaExpanded) anchor.ariaExpanded = "true";
  const box = anchor.getBoundingClientRect();
  const fits = box.bottom + node.offsetHeight < innerHeight;
  node.style.top = `${scrollY + (fits ? box.bottom + 4 : box.top - node.offsetHeight - 4)}px`;
  node.style.left = `${Math.min(box.left, innerWidth - node.offsetWidth - 20)}px`;
}

addEventListener("mousedown", ({ target }) => floating?.node.contains(target) || closeFloating());
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (floating) closeFloating();
  else [...document.querySelectorAll("[data-overlay]")].at(-1)?.remove();
});

export function menuButton(label, items, options) {
  const entry = (item) => {
    const onclick = () => (closeFloating(), item.run(trigger));
    const onkeydown = ({ key }) => key === "Enter" && onclick();
    const text = h("span", { class: item.danger && "error" }, t(item.label));
    if (polaris) return h("li", { role: "presentation" },
      h("button.dropdown-menu-item", { type: "button", role: "menuitem", onclick }, text));
    return h("li.dropdown-menu-item", { role: "menuitem", tabindex: 0, onclick, onkeydown }, text);
  };
  const open = () => float(trigger, h("div.dropdown", {}, h("ul", { role: "menu" }, items.map(entry))));
  const trigger = button(label, open, { "aria-haspopup": "menu", "aria-expanded": "false", ...options });
  return trigger;
}

export function overlay(title, content, kind = "modal") {
  const close = () => wrap.remove();
  const id = `dialog-title-${document.querySelectorAll("[data-overlay]").length}`;
  const panel = h(`div.${kind}`, { role: "dialog", "aria-modal": "true", "aria-labelledby": id, tabindex: -1 },
    h("header", {}, h(polaris ? "h2" : `div.${kind}-title`, { id }, title),
      button("Close", close, { look: "link", glyph: "close" })),
    content);
  const wrap = document.body.appendChild(h("div.modal-wrap", { "data-overlay": true }, panel));
  panel.focus();
  return close;
}

/** Asks in a Popconfirm at `anchor`. Without one, or in Polaris, which has none, asks in a modal. */
export function ask(question, answer, proceed, anchor) {
  let close = closeFloating;
  const buttons = h("footer.space", {}, button("Cancel", () => close()),
    button(answer, () => (close(), proceed()), { look: "primary" }));
  if (!anchor || polaris) close = overlay(t(question), buttons);
  else float(anchor, h("div.popover.popconfirm", { role: "tooltip" }, h("p", {}, t(question)), buttons));
}

export function select({ id, options, value, change }) {
  if (polaris) return h("select.input", { id, onchange: ({ target }) => change(target.value) },
    h("option", { value: "", disabled: true, selected: !value }, t("Please select")),
    options.map((each) => h("option", { value: each, selected: each === value }, t(each))));
  const shown = h("span.select-selection-item", {}, t(value || "Please select"));
  const pick = (each) => (change((value = each)), (shown.textContent = t(each)), closeFloating());
  const option = (each) => h("div.select-item-option",
    { role: "option", title: t(each), "aria-selected": `${each === value}`, onclick: () => pick(each) },
    h("div.select-item-option-content", {}, t(each)));
  const onclick = () =>
    float(input, h("div.select-dropdown", { role: "listbox", id: `${id}_list` }, options.map(option)));
  const input = h("input.select-selection-search-input", {
    id, onclick, type: "search", role: "combobox", readonly: true, autocomplete: "off",
    "aria-haspopup": "listbox", "aria-expanded": "false", "aria-controls": `${id}_list`,
  });
  return h("div.select", {}, h("div.select-selector.input", {}, input, shown, icon("down")));
}
