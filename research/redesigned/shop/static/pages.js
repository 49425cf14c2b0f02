// The home, list, detail and form pages, and the addresses that lead to them.
import { descriptions, form } from "./forms.js";
import { button, design, h, menuButton, overlay, polaris } from "./kit.js";
import { SECTIONS, write } from "./sections.js";
import { t } from "./words.js";

const PAGE_SIZE = 5;
const AREAS = { orders: "sales", products: "catalog", discounts: "marketing" };

export function address(section, ...rest) {
  const prefix = design.routes ? ["admin", AREAS[section]] : [];
  return section ? `/${[...prefix, section, ...rest].filter(Boolean).join("/")}` : "/";
}

export function go(path) {
  history.pushState(null, "", path);
  dispatchEvent(new Event("stale"));
}

export const link = (href, text) =>
  h("a", { href, onclick: (event) => (event.preventDefault(), go(href)) }, text);

const heading = (title, ...extra) =>
  h("div.page-header", {}, h("h1", {}, title), h("div.space", {}, extra));

function formSpec(section, name, row) {
  const spec = { name, ...SECTIONS[section].forms[name](row) };
  return { ...spec, title: row ? `${t(spec.title)}: ${row.name}` : t(spec.title) };
}

function openForm(section, name, row) {
  if (design.forms === "page") return go(address(section, row?.id, name));
  const spec = formSpec(section, name, row);
  const close = overlay(spec.title, form(spec, () => close()), design.forms);
}

const actionsOf = (section, row) => SECTIONS[section].actions(row).filter(Boolean)
  .map((action) => ({ run: () => openForm(section, action.form, row), ...action }));

const actionButton = ({ label, run, look, danger, disabled }, options) =>
  button(label, (event) => run(event.currentTarget), { look, danger, disabled, ...options });

function rowActions(section, row) {
  const actions = actionsOf(section, row);
  if (design.bug === "edit_dead" && section === "products") actions[0].run = () => {};
  if (design.actions === "menu") return menuButton("More actions", actions, { look: "link", glyph: "ellipsis" });
  return h("div.space", {}, actions.map((action) =>
    actionButton(action, { look: "link", glyph: design.actions === "icons" && action.glyph })));
}

function inlinePrice(product) {
  const edit = () => {
    const input = h("input.input", { value: product.price, role: "spinbutton", "aria-label": "Price", size: 6 });
    const onsubmit = (event) => {
      event.preventDefault();
      write("PUT", `products/${product.id}`, { ...product, price: input.value });
    };
    holder.replaceChildren(h("form.space", { onsubmit }, input,
      button("Save", null, { type: "submit", look: "primary" }),
      button("Cancel", () => holder.replaceWith(inlinePrice(product)))));
    input.select();
  };
  const holder = h("div.space", {}, `$${product.price}`, button("Edit price", edit, { look: "link", glyph: "edit" }));
  return holder;
}

function cell(section, row, column) {
  const value = row[column];
  if (column === "name") return link(address(section, row.id), value);
  if (column === "price" && design.inline_price) return inlinePrice(row);
  if (["price", "compare_at", "total"].includes(column)) return value && `$${value}`;
  if (["status", "payment"].includes(column)) return h("span.tag", { "data-tone": value }, t(value));
  return column === "percent" ? `${value}%` : t(value);
}

const facts = (section, row, columns) => descriptions(Object.entries(columns)
  .filter(([column]) => column !== "name").map(([column, label]) => [label, cell(section, row, column)]));

function collection(section, rows, { controls, selector } = {}) {
  const { columns } = SECTIONS[section];
  if (!rows.length) return h("p.empty", {}, t("No data"));
  if (design.cards) return h("div.list-grid", {}, rows.map((row, index) => h("div.card", {},
    h("div.card-head", {}, cell(section, row, "name")), facts(section, row, columns), controls?.(row, index))));
  const titles = [...Object.values(columns), ...(controls ? ["Actions"] : [])];
  return h("table.table", {},
    h("thead", {}, h("tr", {}, selector && h("td"), titles.map((title) => h("th.table-cell", { scope: "col" }, t(title))))),
    h("tbody", {}, rows.map((row, index) => h("tr.table-row", { [polaris ? "id" : "data-row-key"]: row.id },
      [selector?.(row), ...Object.keys(columns).map((column) => cell(section, row, column)), controls?.(row, index)]
        .filter((content) => content !== undefined).map((content) => h("td.table-cell", {}, content))))));
}

export function listPage(section, rows) {
  const { title, statuses, forms } = SECTIONS[section];
  const view = { query: "", status: statuses[0], page: 0 };
  const body = h("div");
  const update = (changes) => (Object.assign(view, changes), draw());
  // Orders are only ever acted on from their own page.
  const placement = section === "orders" ? "detail" : design.actions;

  function draw() {
    const matching = rows.filter((row) => (!design.tabs || row.status === view.status)
      && `${row.name} ${row.customer ?? row.sku ?? ""}`.toLowerCase().includes(view.query));
    const shown = design.paged ? matching.slice(view.page * PAGE_SIZE, (view.page + 1) * PAGE_SIZE) : matching;
    const controls = (row, index) => rowActions(section,
      design.bug === "second_page_wrong_row" ? { ...row, id: matching[index].id } : row);
    const selector = (row) => h("input.radio-input", {
      type: "radio", name: "selected", "aria-label": `Select ${row.name}`,
      onchange: () => toolbar.replaceChildren(`${row.name} selected`, ...actionsOf(section, row).map((each) => actionButton(each))),
    });
    const toolbar = h("div.space.alert", { role: "toolbar" }, "Select a row to see its actions");
    const tab = (status) => h("div.tabs-tab",
      { role: "tab", tabindex: 0, "aria-selected": `${status === view.status}`, onclick: () => update({ status, page: 0 }) }, status);
    const pageItem = (_, page) => h("li.pagination-item",
      { title: page + 1, tabindex: 0, "aria-current": page === view.page && "page", onclick: () => update({ page }) },
      h("a", { rel: "nofollow" }, page + 1));
    body.replaceChildren(h("div", {},
      design.tabs && h("div.tabs-nav", { role: "tablist" }, statuses.map(tab)),
      placement === "selection" && toolbar,
      collection(section, shown, { selection: { selector }, detail: {} }[placement] ?? { controls }),
      design.paged && h("ul.pagination", {}, h("li", {}, `${matching.length} items`),
        Array.from({ length: Math.ceil(matching.length / PAGE_SIZE) }, pageItem))));
  }

  draw();
  const oninput = ({ target }) => update({ query: target.value.trim().toLowerCase(), page: 0 });
  const unseen = design.bug === "create_invisible" && section === "discounts";
  return [
    heading(t(title), forms.new && button(forms.new().title, () => openForm(section, "new"), { look: "primary", style: unseen && "opacity: 0" })),
    h("div.card", {}, h("input.input.input-search", { type: "search", placeholder: t("Search"), oninput }), body),
  ];
}

export function detailPage(section, row) {
  const { title, columns, details } = SECTIONS[section];
  const actions = actionsOf(section, row);
  const tucked = design.more_actions ? actions.splice(1) : [];
  return [
    h("nav.breadcrumb", { "aria-label": "Breadcrumb" }, link(address(section), t(title)), ` / ${row.name}`),
    heading(row.name, actions.map((each) => actionButton(each)), tucked.length > 0 && menuButton("More actions", tucked)),
    h("div.card", {}, facts(section, row, { ...columns, ...details })),
  ];
}

export function formPage(section, name, row) {
  const spec = formSpec(section, name, row);
  return [heading(spec.title), h("div.card", {}, form(spec, () => go(address(section, row?.id))))];
}

export function homePage(orders) {
  const statistic = (label, value) => h("div.card.statistic", {}, h("div", {}, t(label)), h("b", {}, value));
  const revenue = orders.filter((each) => each.payment === "Paid").reduce((sum, each) => sum + +each.total, 0);
  return [
    heading(t("Home")),
    h("div.list-grid", {}, statistic("Revenue", `$${revenue.toFixed(2)}`),
      statistic("Orders to fulfill", orders.filter((each) => each.status === "Unfulfilled").length)),
    h("div.card", {}, h("h2", {}, t("Latest orders")), collection("orders", orders.slice(0, 3))),
  ];
}
