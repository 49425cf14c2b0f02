// Elements, overlays and lists.
import { t } from "./words.js";

export const bug = (name) => design.bug === name;

const CLASSES = {
  button: ["mdc-button", "btn btn-light"],
  primary: ["mdc-button mdc-button--raised", "btn btn-primary"],
  card: ["mdc-card", "card"],
  table: ["mdc-data-table", "table table-striped"],
  field: ["mdc-text-field", "form-group"],
  dialog: ["mdc-dialog", "modal-content"],
  menu: ["mdc-menu", "dropdown-menu"],
};
export const kit = (part) => CLASSES[part][design.kit === "bootstrap" ? 1 : 0];

const ICONS = { Approve: "✓", Decline: "✕", Withdraw: "↶", Assign: "➜", "Check in": "↓", Delete: "⌫", Edit: "✎", Details: "ⓘ" };

export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value || value === "") element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter(Boolean));
  return element;
}

export function button(label, onclick, attributes = {}) {
  const text = h("span", { class: design.kit !== "bootstrap" && "mdc-button__label" }, t(label));
  return h("button", { type: "button", class: kit("button"), onclick, ...attributes }, text);
}

export function iconButton(glyph, label, onclick, attributes = {}) {
  const named = { "aria-label": t(label), title: t(label), ...attributes };
  return h("button", { type: "button", class: "mdc-icon-button", onclick, ...named }, h("i", { "aria-hidden": "true" }, glyph));
}

export const actionButton = (label, ...rest) => design.icons ? iconButton(ICONS[label], label, ...rest) : button(label, ...rest);

export function footer(...buttons) {
  return h("div", { class: "actions" }, design.kit === "bootstrap" ? buttons.reverse() : buttons);
}

let snackbarTimer;
export function notify(message) {
  const snackbar = fill(document.getElementById("snackbar"), t(message));
  clearTimeout(snackbarTimer);
  snackbarTimer = setTimeout(() => fill(snackbar), 4000);
}

// `content` is given the function that closes the dialog.
export function dialog(title, content, { role = "dialog", shape = "" } = {}) {
  const behind = [...document.querySelectorAll("#app:not([inert]), .scrim:not([inert])")];
  const close = () => {
    scrim.remove();
    behind.forEach((layer) => (layer.inert = false));
  };
  const attributes = { role, class: `${kit("dialog")} ${shape}`, "aria-modal": "true", "aria-label": t(title), tabindex: "-1" };
  const surface = h("div", attributes, h("h2", {}, t(title)), content(close));
  const scrim = h("div", { class: "scrim", onkeyup: (event) => event.key === "Escape" && close() }, surface);
  behind.forEach((layer) => (layer.inert = true));
  document.body.append(scrim);
  surface.focus();
}

export function confirmed(question, subject, verb) {
  return new Promise((resolve) => dialog(question, (close) => {
    const answer = (yes) => () => { close(); resolve(yes); };
    return [h("p", {}, subject), footer(button("Cancel", answer(false)), button(verb, answer(true), { class: kit("primary") }))];
  }, { role: "alertdialog" }));
}

// A popup lasts until the next click, whether on one of its items or elsewhere.
export function popup(anchor, role, items) {
  closePopup();
  anchor.setAttribute("aria-expanded", "true");
  anchor.after(h("div", { role, class: `${kit("menu")} popup` }, items));
}

function closePopup() {
  const open = document.querySelector(".popup");
  open?.previousElementSibling.setAttribute("aria-expanded", "false");
  open?.remove();
}
document.addEventListener("click", (event) => event.target.closest("[aria-haspopup]") || closePopup());

export const facts = (pairs) => h("dl", {}, pairs.map(([label, value]) => [h("dt", {}, t(label)), h("dd", {}, value)]));

// `columns` maps each heading to a function of the row. `actions(row)` gives {label, run} for each
// thing that can be done, and `inRow` holds attributes for its button in the list itself.
export function list({ rows, columns, name, actions }) {
  const cells = (row) => Object.entries(columns).map(([label, value]) => [label, value(row)]);
  const selectable = actions && design.actions === "toolbar";
  const body = h("div", {}), pageSize = design.paged ? 5 : rows.length;
  let page = 0, query = "", selected;

  const details = (row) => dialog("Details", (close) => [
    facts(cells(row)),
    footer(button("Close", close), ...actions(row).map(({ label, run }) => button(label, () => { close(); run(); }))),
  ]);

  function controls(row) {
    const all = [{ label: "Details", run: () => details(row) }];
    if (!selectable && design.actions !== "details") all.push(...actions(row));
    if (design.actions !== "menu") return all.map(({ label, run, inRow }) => actionButton(label, run, inRow));
    const open = () => popup(more, "menu", all.map(({ label, run }) => h("button", { role: "menuitem", onclick: run }, t(label))));
    const more = iconButton("⋮", "More actions", open, { "aria-haspopup": "menu", "aria-expanded": "false" });
    return h("span", { class: "anchor" }, more);
  }

  function toolbar() {
    const offered = selected ? actions(selected).map(({ label, run }) => button(label, run)) : [];
    return h("div", { role: "toolbar" }, selected ? "1 selected" : "Select a row to act on it", offered);
  }

  const tick = (row) => h("input", {
    type: "checkbox", "aria-label": `Select ${name(row)}`, checked: row === selected,
    onchange: (event) => {
      selected = event.target.checked ? row : undefined;
      body.querySelectorAll(":checked").forEach((box) => (box.checked = box === event.target));
      body.firstChild.replaceWith(toolbar());
    },
  });

  const table = (shown) => h("table", { class: kit("table") },
    h("thead", {}, h("tr", {}, selectable && h("td", {}), [...Object.keys(columns), ...(actions ? ["Actions"] : [])].map((label) => h("th", {}, t(label))))),
    h("tbody", {}, shown.map((row) => h("tr", {},
      selectable && h("td", {}, tick(row)), cells(row).map(([, value]) => h("td", {}, value)), actions && h("td", {}, controls(row))))));

  const cards = (shown) => h("div", { class: "grid" }, shown.map((row) => {
    const [[, heading], ...rest] = cells(row);
    return h("div", { class: kit("card") }, h("h3", {}, heading), facts(rest), actions && h("div", { class: "actions" }, controls(row)));
  }));

  function draw() {
    const found = rows.filter((row) => cells(row).some(([, value]) => (value.textContent ?? value).toLowerCase().includes(query)));
    const from = page * pageSize, shown = found.slice(from, from + pageSize), to = from + shown.length;
    const turn = (by) => () => { page += by; draw(); };
    if (!shown.length) return fill(body, h("p", {}, t("Nothing here")));
    return fill(body, selectable && toolbar(), (design.cards ? cards : table)(shown), design.paged && h("div", { class: "actions" },
      `${from + 1}–${to} of ${found.length}`,
      iconButton("‹", "Previous page", turn(-1), { disabled: !page }),
      iconButton("›", "Next page", turn(1), { disabled: to === found.length })));
  }

  const search = (event) => { query = event.target.value.trim().toLowerCase(); page = 0; draw(); };
  return [design.paged && h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: search }), draw()];
}
