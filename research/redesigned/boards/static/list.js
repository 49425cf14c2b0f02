// A searchable list of records, as a table, as cards or as a board.
import { button, checkbox, h, kit, menu, row } from "./ui.js";
import { design, t } from "./words.js";

const PAGE_SIZE = 5;
// Kept across redraws, so that saving does not lose the reader's place.
let view;
export const resetView = () => { view = { query: "", page: 0, selected: new Set() }; };
resetView();

export const actionButton = ({ label, run, glyph, ...props }) =>
  button(label, run, { ...props, glyph: design.icons && glyph });

export function list({ search, records, columns, actions = () => [], bulk, lanes }) {
  const body = h("div", { class: "grid gap-4" });
  const toolbar = design.actions === "toolbar" && bulk;

  function controls(record) {
    const all = actions(record).filter((action) => !(toolbar && action.label === bulk.label));
    const tucked = all.filter((action) => design.actions === "menu" || !action.glyph);
    return row(all.filter((action) => !tucked.includes(action)).map(actionButton),
      tucked.length > 0 && menu("Open menu", tucked));
  }
  const selector = (record) => bulk.allows(record) && checkbox("Select row", view.selected.has(record.id), () => {
    view.selected.delete(record.id) || view.selected.add(record.id);
    draw();
  });
  const cells = Object.entries({ ...toolbar && { Select: selector }, ...columns, Actions: controls });
  const table = (shown) => h("table", { class: "w-full" },
    h("thead", {}, h("tr", {}, cells.map(([name]) => h("th", {}, t(name))))),
    h("tbody", {}, shown.map((record) => h("tr", {}, cells.map(([, cell]) => h("td", {}, cell(record)))))));
  function card(record) {
    const [title, ...rest] = cells.map(([, cell]) => cell(record));
    return h("div", { class: kit.card }, h("div", { class: "font-medium" }, title),
      h("div", { class: "flex flex-wrap items-center gap-2" }, rest.map((cell) => h("div", {}, cell))));
  }
  function layout(shown) {
    const grid = (children) => h("div", { class: "grid grid-cols-3 items-start gap-4" }, children);
    if (design.layout === "cards") return grid(shown.map(card));
    if (design.layout !== "board" || !lanes) return table(shown);
    return grid(lanes.map((lane) => h("section", { class: "grid gap-2 rounded-md bg-muted p-3" },
      h("h2", {}, t(lane)), shown.filter((record) => record.status === lane).map(card))));
  }

  function draw() {
    const text = (record) => `${record.title ?? record.name} ${record.email ?? ""}`.toLowerCase();
    const found = records.filter((record) => text(record).includes(view.query.toLowerCase()));
    const size = design.paged ? PAGE_SIZE : records.length || 1;
    const pages = Math.ceil(found.length / size) || 1, page = Math.min(view.page, pages - 1);
    const turn = (label, to) => button(label, () => { view.page = to; draw(); }, { disabled: to < 0 || to >= pages });
    const chosen = records.filter((record) => view.selected.has(record.id) && bulk.allows(record));
    body.replaceChildren(
      chosen.length ? h("div", { role: "toolbar", class: "flex items-center gap-4 bg-muted p-3" },
        `${chosen.length} selected`, button(bulk.label, () => bulk.run(...chosen))) : "",
      layout(found.slice(page * size, (page + 1) * size)),
      design.paged ? row(turn("Previous", page - 1), `Page ${page + 1} of ${pages}`, turn("Next", page + 1)) : "");
  }
  draw();
  const oninput = (event) => { Object.assign(view, { query: event.target.value, page: 0 }); draw(); };
  return [row(h("input", { type: "search", class: kit.input, placeholder: t(search), value: view.query, oninput })), body];
}
