// Rows as a table or as cards, with their actions. The first column names the row.
import { button, closeDialog, confirm, css, dialog, h, iconButton, menu } from "./ui.js";
import { t } from "./words.js";

const PAGE_SIZE = 5;

// `removal` is the list's destructive action: { text, icon, send(row), applies(row), bulk }.
export function list({ rows, columns, actions = () => [], removal, cards = design.cards }) {
  const [[nameLabel, nameOf], ...details] = Object.entries(columns);
  const removable = (row) => removal && (removal.applies?.(row) ?? true);
  const bulk = design.actions === "bulk" && removal?.bulk;
  const selected = new Set();
  const body = h("div", "space-y-4");
  let page = 0;
  let query = "";
  const matching = () => rows.filter((row) => (row.name ?? row.key).toLowerCase().includes(query));

  function remove(targets) {
    const byPosition = design.bug === "wrong_domain_removed" && nameLabel === "Domain";
    const run = () => targets.forEach((row) => removal.send(byPosition ? rows[matching().indexOf(row) % PAGE_SIZE] : row));
    if (design.bug === "confirmation_lost" && nameLabel === "Domain") return run();
    confirm({ verb: removal.text, subject: targets.map(nameOf).join(", "), typed: design.careful, run });
  }
  const bulkButton = bulk && button(`${removal.text} selected`, () => remove([...selected]), "danger", { disabled: true });
  const actionsOf = (row) => [...actions(row), !bulk && removable(row) && { ...removal, run: () => remove([row]) }].filter(Boolean);
  const facts = (row) => h("dl", {}, details.map(([label, show]) =>
    h("div", "flex items-center gap-2", h("dt", "text-gray-500", t(label)), h("dd", "flex-1", show(row)))));

  function title(row) {
    if (design.actions === "detail" && removal) {
      const open = () => dialog(nameOf(row), [facts(row), h("div", "flex flex-wrap gap-2",
        actionsOf(row).map(({ text, run }) => button(text, run)), button("Close", closeDialog))], true);
      return h("button", { class: "font-semibold text-indigo-600", onclick: open }, nameOf(row));
    }
    const tick = ({ target }) => {
      selected[target.checked ? "add" : "delete"](row);
      bulkButton.disabled = !selected.size;
    };
    return h("div", "flex items-center gap-2 font-semibold",
      bulk && h("input", { type: "checkbox", "aria-label": `Select ${nameOf(row)}`, disabled: !removable(row), onchange: tick }), nameOf(row));
  }

  function controls(row) {
    const available = design.actions === "detail" ? [] : actionsOf(row);
    if (!available.length) return null;
    return h("div", "flex justify-end gap-2", design.actions === "menu"
      ? menu(iconButton("more", "Open options"), available)
      : available.map(({ text, icon, run }) => {
        const node = design.icons ? iconButton(icon, text, run) : button(text, run);
        node.classList.toggle("opacity-0", design.bug === "revoke_invisible" && text === "Revoke");
        return node;
      }));
  }

  const asCards = (shown) => h("ul", "grid grid-cols-3 gap-4", shown.map((row) =>
    h("li", `${css.card} space-y-4`, title(row), facts(row), controls(row))));
  const asTable = (shown) => h("table", css.table,
    h("thead", {}, h("tr", "border-b text-gray-500",
      Object.keys(columns).map((label) => h("th", "px-3 py-2", t(label))), h("th", {}, h("span", "sr-only", t("Actions"))))),
    h("tbody", {}, shown.map((row) => h("tr", "border-b",
      [title(row), ...details.map(([, show]) => show(row)), controls(row)].map((cell) => h("td", "px-3 py-2", cell))))));

  function draw() {
    const layout = cards ? asCards : asTable;
    if (!design.paged) return body.replaceChildren(layout(rows));
    const found = matching();
    const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
    const turn = (text, by, disabled) => button(text, () => { page += by; draw(); }, "plain", { disabled });
    body.replaceChildren(layout(found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)),
      h("nav", { "aria-label": "Pagination", class: "flex items-center justify-end gap-2" },
        `Page ${page + 1} of ${pages}`, turn("Previous", -1, page === 0), turn("Next", 1, page === pages - 1)));
  }
  draw();
  const search = ({ target }) => { query = target.value.toLowerCase(); page = 0; draw(); };
  return h("div", "space-y-4", bulkButton,
    design.paged && h("input", { type: "search", placeholder: "Search…", "aria-label": "Search", class: css.input, oninput: search }), body);
}
