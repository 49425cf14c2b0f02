// What the page shows to a person, as lines of cells. It is evidence: no move is chosen by it.

const A_ROW = "tr, li, article, [role=row], [role=listitem], [role=article]";
const A_CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const A_TITLE = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
const A_BUTTON = "button, summary, [role=button], [role=menuitem], [role=tab], input[type=submit], input[type=button], input[type=reset]";
const A_FOOTER = "footer, [role=contentinfo], #footer, .footer, .page-footer, .site-footer, .app-footer";
const A_SPINNER = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow]), .spinner, .spinner-border";
const MOST_SIGHTED = 1500; // whether a text can be seen is dear to find out
const MOST_CELLS = 18;
const NOTICE = /toast|snack|flash|\balert|notice|errorlist|growl/i;
// These may as well be the entries of a list, such as the messages of a thread.
const LONE_NOTICE = /\b(msg|message|notification|banner|callout|feedback|error|success|danger)s?\b/i;
const say = console.debug.bind(console);

const squeezed = (text) => (text || "").replace(/[\u200b\u00ad\u200e\u200f\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim().toWellFormed();
const line = (kind, cells, labels = cells.map(() => "")) => ({ kind, cells, labels });
const bare = (cell) => cell.replace(/^\[(.*?)(?: ⊘)?\]$/, "$1");
const wordsOf = (lines) => squeezed(lines.flatMap((each) => each.cells).map(bare).join(" "));
const merged = (kind, lines) =>
  line(kind, lines.flatMap((each) => each.cells), lines.flatMap((each) => each.labels));

function valueIn(field) {
  if (field.type === "password") return "";
  if (field.matches("[type=checkbox], [type=radio]")) return field.checked ? "☑" : "☐";
  if (field.localName === "select") return [...field.selectedOptions].map((option) => option.label).join(", ");
  return field.type === "file" ? [...field.files].map((file) => file.name).join(", ") : field.value;
}

function isANotice(element, lines) {
  const marks = `${attribute(element, "class")} ${attribute(element, "id")}`;
  const isLone = lines.length === 1 && LONE_NOTICE.test(marks) && !element.closest("article, label, button") &&
    !element.parentElement?.closest("li") && element.parentElement?.children.length < 12;
  const isMarked = element.matches(LIVE) || NOTICE.test(marks) || (isLone && !isStacked(element));
  return isMarked && !element.closest("tr") && !holdsAList(element) && lines.length <= 4 && !element.matches(DIALOG) &&
    !lines.some((each) => each.kind === "notice" || each.kind === "field");
}

class ShownReader {
  lines = [];
  controls = new Set();
  unreadable = [];
  errors = [];
  #run = "";
  #rows = new Rows();
  #headings = new Map(); // of each table
  #sighted = 0;
  #masks = (window.__testdriverMasks || []).join(", ");

  read(element, within = {}) {
    if (UNSEEN.test(element.localName) || isIcon(element) || !isRendered(element)) return;
    const style = getComputedStyle(element);
    const masked = within.masked || (this.#masks && element.matches(this.#masks));
    const inner = { ...within, masked, navigation: within.navigation || element.matches("nav, [role=navigation], [role=tablist]") };
    if (this.#readAtom(element, inner)) return;
    const flows = /^(inline|contents|ruby)/.test(style.display) && element.localName !== "br" && !element.matches(`${A_ROW}, ${A_CELL}, ${LIVE}`);
    const isApart = style.display !== "inline" || ["marginLeft", "marginRight", "paddingLeft"].some((side) => parseFloat(style[side]) > 0);
    if (flows && !(style.display === "inline-flex" && element.children.length > 2)) {
      this.#run += isApart ? " " : "";
      this.#readChildren(element, inner);
      this.#run += isApart ? " " : "";
      return;
    }
    this.flush(within);
    const start = this.lines.length;
    const parts = this.#readChildren(element, inner);
    this.flush(inner);
    for (const each of this.#shaped(element, style, this.lines.splice(start), parts, inner)) this.lines.push(each);
  }

  flush(within) {
    const text = squeezed(this.#run);
    this.#run = "";
    if (text) this.lines.push(line(within.navigation ? "control" : "text", [text]));
  }

  // Returns the lines that each child element brought.
  #readChildren(element, within) {
    const parts = [];
    const isAGrid = element.matches(A_ROW) || getComputedStyle(element).display === "grid";
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.TEXT_NODE) {
        if (element.localName !== "details" || element.open) this.#readText(child.data, element, within);
      } else if (child.nodeType === Node.ELEMENT_NODE) {
        const start = this.lines.length;
        this.read(child, within);
        if (isAGrid && isRendered(child)) parts.push([child, this.lines.slice(start)]);
      }
    }
    return parts;
  }

  #readText(text, element, within) {
    if (!text.trim()) this.#run += " ";
    else if (element.closest("label")?.control && isRendered(element.closest("label").control)) return;
    else if (this.#canBeSeen(element)) this.#run += within.masked ? `\ufdd0${text}\ufdd1` : text;
    else if (element.offsetWidth > 2 && element.offsetHeight > 2) this.unreadable.push(squeezed(text));
  }

  #canBeSeen(element) {
    if (this.#sighted++ > MOST_SIGHTED || getComputedStyle(element).display === "contents") return true;
    return !sightOf(element) || Boolean(element.closest(LIVE)?.getAnimations({ subtree: true }).length);
  }

  #readAtom(element, within) {
    const put = (kind, text, label = "") => {
      this.flush(within);
      this.lines.push(line(kind, [within.masked && text ? `\ufdd0${text}\ufdd1` : text], [label]));
    };
    const role = roleOf(element);
    const isOff = element.matches(":disabled, [aria-disabled=true]");
    const name = role && namesOf(element, role).name;
    if (name && !isOff && !within.masked) this.controls.add(name);
    if (element.matches(A_BUTTON) && !element.querySelector(`${A_TITLE}, ${PRESSABLE}`) && element.textContent.length < 80) {
      if (name || textOf(element)) put("control", `[${textOf(element) || name}${isOff ? " ⊘" : ""}]`);
    } else if (element.matches(FIELDS)) {
      if (!sightOf(faceOf(element))) put("field", squeezed(valueIn(element)), name);
    } else if (/^(checkbox|switch|radio)$/.test(role) && element.ariaChecked) {
      put("field", element.ariaChecked === "true" ? "☑" : "☐", name);
    } else if (element.matches("progress[value], meter, [role=progressbar][aria-valuenow]") && !element.innerText.trim()) {
      put("text", String(element.ariaValueNow ?? element.value));
    } else if (element.matches("img, svg, [role=img]")) {
      const said = attribute(element, "aria-label") || attribute(element, "alt") || element.querySelector("title")?.textContent;
      const drawn = [...element.querySelectorAll("text")].map((each) => each.textContent).join(" ");
      const isRepeated = said && parentOf(element)?.textContent.includes(said);
      const text = squeezed(`${isRepeated ? "" : said || ""} ${drawn}`);
      if (text) this.#run += within.masked ? ` \ufdd0${text}\ufdd1 ` : ` ${text} `;
    } else return false;
    return true;
  }

  // The lines of one block, joined where a person reads them as one.
  #shaped(element, style, lines, parts, within) {
    const headings = this.#headings.get(element);
    if (headings && !lines.some((each) => each.kind === "row")) lines.unshift(line("text", headings.filter(Boolean)));
    lines = lines.filter((each) => each.cells.length);
    if (!lines.length) return lines;
    const isThePages = !element.parentElement?.closest(`article, section, main, form, table, li, ${DIALOG}, .card, .modal`);
    if (element.matches(A_FOOTER) && isThePages && !this.#rows.isRow(parentOf(element))) return lines.map((each) => ({ ...each, kind: "footer" }));
    if (within.navigation) return lines;
    if (isANotice(element, lines)) {
      const text = wordsOf(lines.filter((each) => each.kind !== "control"));
      if (text && /error/i.test(attribute(element, "class"))) this.errors.push(text);
      return text ? [line("notice", [text])] : [];
    }
    if (element.matches(A_TITLE)) return [merged("heading", lines)];
    if (element.localName === "dt") return [{ ...line("text", [wordsOf(lines)]), isTerm: true }];
    if (element.localName === "dd") return lines.some((each) => each.isSolid) ? lines : [merged("text", lines)];
    if (lines.some((each) => each.isTerm)) lines = withTerms(lines);
    const isRow = this.#rows.isRow(element) && !element.matches(DIALOG);
    if (isRow && parts.some(([part]) => part.matches(A_CELL))) return this.#tableRow(element, lines, parts);
    if (isRow && isOneThing(element, lines)) {
      const row = merged("row", lines);
      return [{ ...row, isListed: element.matches(A_ROW), isSolid: row.cells.length > (element.matches(A_ROW) ? 1 : 2) }];
    }
    if (style.display === "grid") lines = byLinesOfGrid(lines, parts);
    return isALabelAndItsValue(element, lines) ? [merged("text", lines)] : lines;
  }

  #tableRow(row, lines, parts) {
    if (lines.some((each) => each.isSolid)) return lines;
    const table = row.closest("table, [role=table], [role=grid], [role=treegrid]");
    const cells = parts.filter(([part]) => part.matches(A_CELL));
    const isHeading = ([cell]) => cell.matches("th:not([scope=row]), [role=columnheader], thead td");
    const worded = cells.filter(([, own]) => own.length);
    if (worded.every(isHeading) && (cells.length > 1 || !this.#headings.has(table)) && !row.closest("tfoot")) {
      const names = ([cell, own]) => Array(cell.colSpan || 1).fill(wordsOf(own.filter((each) => each.kind !== "field")).replace(/[\s↑↓▲▼⇅]+$/, ""));
      this.#headings.set(table, cells.flatMap(names));
      return [];
    }
    const headings = this.#headings.get(table) || [];
    const isNamed = !headings.length && cells.length === 2 && cells[0][0].matches("th, [role=rowheader]");
    const found = { ...line("row", []), isListed: true, isSolid: true };
    let column = 0;
    for (const [cell, own] of cells.slice(Number(isNamed))) {
      const label = isNamed ? wordsOf(cells[0][1]) : cell.colSpan > 1 ? "" : headings[column] || "";
      const texts = own.flatMap((each) => each.cells);
      for (const text of texts.length ? texts : label ? [""] : []) {
        found.cells.push(text);
        found.labels.push(label);
      }
      column += cell.colSpan || 1;
    }
    return [found];
  }
}

function withTerms(lines) {
  let term = null;
  return lines.flatMap((each, at) => {
    if (each.isTerm) term = each.cells[0];
    if (each.isTerm) return lines[at + 1] && !lines[at + 1].isTerm ? [] : [line("text", [""], [term])];
    return term && each.kind === "text" ? [{ ...each, labels: each.cells.map(() => term) }] : [each];
  });
}

// A card is one thing. A column of cards, a form's field and a toolbar are not.
function isOneThing(element, lines) {
  const isListed = element.matches(A_ROW);
  if (lines.some((each) => each.isSolid || each.kind === "notice" || (each.isListed && !isListed))) return false;
  if (lines.flatMap((each) => each.cells).length > MOST_CELLS || element.querySelector("h1")) return false;
  const texts = lines.filter((each) => each.kind !== "field" && each.kind !== "control");
  const isAField = lines.some((each) => each.kind === "field" && !/[☑☐]/.test(each.cells[0]));
  return isListed || texts.length > (isAField ? 1 : 0);
}

// A grid may have no element for a row.
function byLinesOfGrid(lines, parts) {
  const filled = parts.filter(([, own]) => own.length);
  const isPlain = ([, own]) => own.every((each) => each.kind === "control") || (own.length === 1 && own[0].kind === "text");
  if (filled.length < 4 || !filled.every(isPlain) || filled.flatMap(([, own]) => own).length !== lines.length) return lines;
  const rows = [];
  let last = null;
  for (const [part, own] of filled) {
    const box = part.getBoundingClientRect();
    if (!last || !isLevelWith(last, box)) rows.push([]);
    rows.at(-1).push(...own);
    last = box;
  }
  const isATable = rows.length > 1 && rows.length < filled.length && lines.every((each) => each.cells.length === 1);
  return isATable ? rows.map((own) => ({ ...merged("row", own), isSolid: true })) : lines;
}

function isALabelAndItsValue(element, lines) {
  if (lines.length !== 2 || element.matches(`body, main, form, ${DIALOG}`)) return false;
  const isShort = (each) => /^(text|heading)$/.test(each.kind) && each.cells.length === 1 && !each.labels[0] && each.cells[0].split(" ").length <= 4;
  return lines.every(isShort) && !element.querySelector("h1");
}

function dialogAround(element) {
  let bubble = null;
  for (let node = element; node && node !== document.body; node = parentOf(node)) {
    if (node.matches(DIALOG) || asksInABubble(node)) return node;
    if (/(^|\s)modal(\s|$)/.test(attribute(node, "class"))) bubble ??= node;
  }
  const layer = !bubble && backdrop() && layerOf(element);
  return bubble || (layer && getComputedStyle(layer).position === "fixed" ? layer : null);
}

function linesIn(root) {
  const reader = new ShownReader();
  labelsByRoot = new Map();
  if (root) reader.read(root);
  reader.flush({});
  labelsByRoot = null;
  const lines = reader.lines.map(({ kind, cells, labels }) => ({ kind, cells, labels }));
  return { lines, controls: [...reader.controls], unreadable: reader.unreadable, errors: reader.errors };
}

let lastAsked = null;
let hasEntered = false; // since the last press: then the next one sends a form, and answers no question
addEventListener("input", (event) => (hasEntered ||= !event.target.matches?.("[type=checkbox]")), true);

// A file that the page saves shows outside it only some time later.
const notesSaving = (link) => link?.hasAttribute("download") && link.href && say("__testdriver saves");
const clickLink = HTMLElement.prototype.click;
HTMLAnchorElement.prototype.click = function () {
  if (!this.isConnected) notesSaving(this);
  return clickLink.call(this);
};
addEventListener("click", (event) => event.defaultPrevented || notesSaving(event.target.closest?.("a")));

function readShown() {
  const seen = (selector) => [...document.querySelectorAll(selector)].some((each) => !sightOf(each));
  return {
    ...linesIn(document.body),
    url: location.href,
    status: performance.getEntriesByType("navigation")[0]?.responseStatus || null,
    clock: [Date.now(), new Date().getTimezoneOffset()],
    listens,
    waits: seen(A_SPINNER),
    asks_for_a_password: seen("input[type=password]"),
    still_asks: Boolean(lastAsked?.dialog.isConnected && !sightOf(lastAsked.dialog) && lastAsked.dialog.textContent === lastAsked.text),
  };
}

// What stood before a person as they pressed, in case that press turns out to write.
addEventListener("click", (event) => {
  const button = event.isTrusted && event.composedPath().find((node) => node.matches?.(`${A_BUTTON}, a[href]`));
  if (!event.isTrusted) return;
  const dialog = button && dialogAround(button);
  const hasFields = (scope) => [...scope.querySelectorAll(FIELDS)].some((field) => !field.matches(`${A_BUTTON}, [type=checkbox], [type=search], ${BANNER.replaceAll(",", " *,")} *`) && isRendered(field));
  const onlyAsks = button && !dialog && button.matches("button, input") && !button.closest(`${A_ROW}, ${BANNER}`) &&
    document.getElementsByTagName("*").length < MOST_SIGHTED && !hasEntered;
  hasEntered &&= !button;
  lastAsked = dialog && !hasFields(dialog) ? { dialog, text: dialog.textContent } : null;
  const page = dialog || onlyAsks ? { ...linesIn(dialog || document.body), url: location.href, is_dialog: Boolean(dialog) } : null;
  say(`__testdriver ${JSON.stringify(page)}`);
}, true);
