// The row or card that a control belongs to: "Revoke in Bob's row", never "the third Revoke".

const PRESSABLE = "button, a[href], input:not([type=hidden]), select, [role=button], [onclick]";
const NOT_ROW_TEXT = "button, select, textarea, summary, [role=button], [role=menu], [role=listbox]";

// Its words are for screen readers, and say what it does, not whose row this is.
const isIconLink = (element) =>
  element.localName === "a" && element.querySelector("i, svg") && element.offsetWidth > 0 &&
  element.offsetWidth < element.offsetHeight * 2 && element.textContent.trim().length > 3 &&
  [...element.children].some((part) => part.offsetWidth < 3 && part.textContent.trim());

const isForScreenReaders = (element) =>
  element.offsetWidth === 1 && element.offsetHeight === 1 && !element.querySelector(PRESSABLE);

// Some lists lay out one row: its name and its icons, side by side within an item of a real list.
function isCell(element) {
  const list = element.localName === "li" && element.parentElement;
  if (!list?.parentElement?.matches("li") || list.children.length < 2) return false;
  const parts = [...list.children];
  const worded = parts.filter((part) => tidy(part.textContent));
  return worded.length === 1 && element.offsetHeight > 0 && !parts.some(isStacked);
}

// In a list of things that unfold, the summary says whose row it is, and is no title of the page.
function headsARow(summary) {
  const details = summary.localName === "summary" && summary.parentElement;
  const worded = details ? [...summary.childNodes].filter((part) => /\p{L}{2}/u.test(part.textContent)) : [];
  return worded.length > 1 && details.parentElement?.querySelectorAll(":scope > details").length > 2;
}

const laysOutThePage = (element) =>
  element.localName === "tr" && (element.querySelector("h1, h2") || (element.offsetWidth > innerWidth * 0.6 && element.querySelector(":scope table tr + tr")));

// How many of a row's first pieces are only an avatar's letters, which may be drawn one by one.
function avatarLengthOf(pieces) {
  const length = pieces.findIndex((piece) => !/^\p{Lu}{1,3}$/u.test(piece));
  if (length < 1) return 0;
  const name = pieces[length].split(", ").reverse().join(" ").toUpperCase();
  const initials = name.split(" ").map((word) => word[0]).join("");
  const spellings = initials.length > 1 ? [initials[0], initials[0] + initials.at(-1), initials.slice(0, 2), name.slice(0, 2)] : [];
  return [initials, ...spellings].includes(pieces.slice(0, length).join("")) ? length : 0;
}

class Rows {
  kinds = new Map();
  indexes = new Map();
  texts = [];

  static kindOf(element) {
    const first = element.firstElementChild;
    return first ? `${element.localName}.${element.classList[0]}>${first.localName}.${first.classList[0]}` : "";
  }

  isRow(element) {
    if (isCell(element) || laysOutThePage(element)) return false;
    if (element.matches("tr, li, article, [role=row], [role=listitem], [role=article]")) return true;
    if (element.matches("td, th, [role=cell], [role=gridcell], label, tbody, ul, svg *")) return false;
    const parent = element.parentNode;
    if (!parent?.children || !element.firstElementChild) return false;
    if (!this.kinds.has(parent)) {
      const counts = new Map();
      for (const sibling of parent.children) {
        counts.set(Rows.kindOf(sibling), (counts.get(Rows.kindOf(sibling)) || 0) + 1);
      }
      this.kinds.set(parent, counts);
    }
    const isThePage = element.offsetWidth > innerWidth * 0.95 && element.offsetHeight > innerHeight * 0.6;
    return this.kinds.get(parent).get(Rows.kindOf(element)) > 1 && !isThePage;
  }

  // The row's pieces of text, without its buttons, and without the rows nested in it.
  read(row, innerList) {
    const pieces = [];
    const pictured = [];
    const shown = isRendered(row);
    const gather = (node) => {
      for (const child of childrenOf(node)) {
        if (pieces.length >= 12) return;
        if (child.nodeType === Node.TEXT_NODE && tidy(child.data)) pieces.push(tidy(child.data));
        if (child.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(child.localName)) continue;
        if ((child.matches(NOT_ROW_TEXT) && !(node === row && headsARow(child))) || isIcon(child) || isIconLink(child) || (shown && !isRendered(child))) continue;
        if (child.localName === "img" && child.alt && !row.textContent.includes(child.alt)) pictured.push(tidy(child.alt));
        if (shown && isForScreenReaders(child)) {
          pictured.push(...[textOf(child)].filter(Boolean));
          continue;
        }
        const nested = child.querySelector(PRESSABLE);
        const onlyALink = nested?.localName === "a" && !child.matches("li, tr");
        if (this.isRow(child) && (node === innerList || (nested && !onlyALink))) continue;
        gather(child);
      }
    };
    gather(row);
    const own = pieces.splice(0);
    earlierPartsOf(row, own.length > 0).forEach(gather);
    pieces.push(...own);
    pieces.splice(0, avatarLengthOf(pieces));
    return [...this.nameOnAButton(row, pieces), ...pieces, ...pictured];
  }

  // A row's name may be the button that opens it. Unlike "Edit", the next row does not have it.
  nameOnAButton(row, pieces) {
    const isListed = row.matches("tr, li, [role=row]");
    const next = [row.nextElementSibling, row.previousElementSibling].find((other) => other && Rows.kindOf(other) === Rows.kindOf(row));
    const button = (next || isListed) && (pieces.length || isListed) && row.querySelector("button, [role=button]");
    const text = button && !button.hasAttribute("aria-haspopup") && tidy(button.textContent);
    if (!/[\p{L}\p{N}]/u.test(text || "") || tidy(next?.querySelector("button, [role=button]")?.textContent) === text) return [];
    const leads = tidy(row.textContent).slice(0, text.length + 4).includes(text);
    return leads && row.querySelectorAll(PRESSABLE).length > 1 ? [text] : [];
  }

  index(row, innerList) {
    if (!this.indexes.has(row)) this.indexes.set(row, new Map());
    const known = this.indexes.get(row);
    if (!known.has(innerList)) known.set(innerList, this.texts.push(this.read(row, innerList)) - 1);
    return known.get(innerList);
  }

  // The rows around a control, innermost first.
  around(chain) {
    const inner = chain.slice(-4).reverse();
    return inner.map((row, i) => this.index(row, i ? parentOf(inner[i - 1]) : null));
  }

  // A list of one has no siblings to show what a row is. Then it is the line that the control is on.
  line(control) {
    let line = null;
    for (let node = parentOf(control), depth = 0; node && depth < 6; node = parentOf(node), depth++) {
      if (node === document.body || node.children[12] || node.textContent.length > 600) break;
      if (line && (!line.offsetHeight || node.offsetHeight > line.offsetHeight * 1.5 + 8)) break;
      const pieces = this.texts[this.index(node, null)];
      if (pieces.some((piece) => !control.textContent.includes(piece))) line = node;
    }
    const listing = line?.querySelector("table, ul:not([role=menu]) > li + li, h1");
    const choices = !control.matches("input") && line?.querySelectorAll("[type=radio], [type=checkbox]").length > 1;
    const stacked = choices && line.offsetHeight > control.offsetHeight * 2;
    const isThePage = line?.offsetHeight > innerHeight * 0.7 && !line.closest("dialog, [role=dialog]");
    return line && !listing && !stacked && !isThePage ? this.index(line, null) : -1;
  }
}

// A whole card that is one link goes by its headline, and the rest of its text is its row.
function headlineOf(element, rows) {
  const isCard = element.localName === "a" || element.querySelector(HEADING) || element.offsetHeight > 48;
  if (!element.firstElementChild || !isCard) return "";
  const boxes = [...element.querySelectorAll("*")].filter((part) => tidy(part.textContent) && isRendered(part));
  const tops = boxes.map((part) => part.getBoundingClientRect());
  const lines = tops.some((above) => above.height > 5 && tops.some((below) => below.height > 5 && below.top >= above.bottom - 2));
  if (!lines && !element.querySelector(HEADING)) return "";
  const stressed = boxes.find((part) => part.matches(HEADING)) ?? boxes.find((part) => part.matches("strong, b"));
  return stressed ? textOf(stressed) : rows.read(element, null).find((piece) => /[\p{L}\p{N}]{3}/u.test(piece)) ?? "";
}

// One of a pile of its own kind: then what stands above and below it is not its row.
function isStacked(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return [element.previousElementSibling, element.nextElementSibling].some((other) => {
    const alike = other?.localName === element.localName && other.className === element.className;
    const box = alike && other.getBoundingClientRect();
    return box && box.height > 0 && (box.top >= bottom || box.bottom <= top);
  });
}

function columnOf(element) {
  const cell = element.closest("td, th");
  const header = cell?.closest("table").rows[0];
  const title = header && header !== cell.parentElement && header.cells[cell.cellIndex];
  return title?.localName === "th" ? textOf(title) : "";
}
