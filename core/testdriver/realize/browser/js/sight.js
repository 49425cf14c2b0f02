// Whether a person could see and press an element. Playwright clicks some that nobody could.

function holds(outer, node) {
  for (; node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

function elementAt(x, y) {
  let found = document.elementFromPoint(x, y);
  while (found?.shadowRoot) {
    const inner = found.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === found) break;
    found = inner;
  }
  return found;
}

function channels(colour) {
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+/g) || []).map(Number);
  return colour.startsWith("rgb") ? [red, green, blue, alpha] : null;
}

const drawsAMark = (element) =>
  getComputedStyle(element).backgroundImage !== "none" || getComputedStyle(element).maskImage !== "none" ||
  ["::before", "::after"].some((part) => getComputedStyle(element, part).content !== "none");

function blendsIn(element, style) {
  if (element.matches(FIELDS) || !element.textContent.trim()) return false;
  if (element.children.length) {
    const label = element.childNodes.length === 1 && element.matches("button") && element.firstElementChild;
    const isLost = label?.localName === "span" && blendsIn(label, getComputedStyle(label));
    return Boolean(isLost) && !drawsAMark(element) && !drawsAMark(label);
  }
  if (parseFloat(style.fontSize) < 2) return style.backgroundImage === "none";
  if (parseFloat(style.textIndent) < -900 && style.display !== "inline") {
    return !drawsAMark(element) && channels(style.backgroundColor)?.[3] === 0 && !parseFloat(style.borderTopWidth);
  }
  const ink = channels(style.webkitTextFillColor);
  if (!ink) return false;
  let paper = [255, 255, 255, 1];
  for (let node = element; node; node = parentOf(node)) {
    const behind = getComputedStyle(node);
    const colour = channels(behind.backgroundColor);
    if (behind.backgroundImage !== "none" || !colour) return false;
    if (colour[3] > 0.5) paper = colour;
    else if (colour[3] > 0 || behind.position === "absolute" || behind.position === "fixed") {
      return ink[3] < 0.1;
    } else continue;
    break;
  }
  return ink[3] < 0.1 || [0, 1, 2].every((i) => Math.abs(ink[i] - paper[i]) < 12);
}

// "" when it can be seen, "hidden" when it is not laid out, "invisible" when it is but cannot be.
function sightOf(element) {
  if (!isRendered(element)) return "hidden";
  const own = getComputedStyle(element);
  let box = element.getBoundingClientRect();
  if ((!box.width || !box.height) && element.firstElementChild && own.overflow === "visible") {
    box = element.firstElementChild.getBoundingClientRect(); // an inline around a block or a float
  }
  if (box.width < 3 || box.height < 3) return "invisible";
  let opacity = 1;
  let escapes = ""; // a positioned element is not clipped by the ancestors that it escapes
  let scrolls = false;
  for (let node = element; node; node = parentOf(node)) {
    const style = node === element ? own : getComputedStyle(node);
    opacity *= Number(style.opacity) * Number(/opacity\(([\d.]+)/.exec(style.filter)?.[1] ?? 1);
    if (opacity < 0.1) return "invisible";
    if (/rect\([01]px,? [01]px,? [01]px/.test(style.clip)) return "invisible";
    if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return "invisible";
    if (escapes === "absolute" && style.position !== "static") escapes = "";
    const page = node === document.body || node === document.documentElement;
    if (node !== element && !page && !escapes && !scrolls && style.display !== "contents") {
      const frame = node.getBoundingClientRect();
      const cutX = box.right <= frame.left + 1 || box.left >= frame.right - 1;
      const cutY = box.bottom <= frame.top + 1 || box.top >= frame.bottom - 1;
      const shut = style.overflow !== "visible" && (frame.width < 3 || frame.height < 3);
      if (shut || (cutX && /hidden|clip/.test(style.overflowX))) return "invisible";
      if (cutY && /hidden|clip/.test(style.overflowY)) return "invisible";
      scrolls = /auto|scroll/.test(style.overflow);
    }
    if (style.position === "fixed" && !scrolls) {
      if (box.left >= innerWidth || box.top >= innerHeight) return "invisible";
    }
    if (escapes !== "fixed" && /fixed|absolute/.test(style.position)) escapes = style.position;
  }
  if (!scrolls && (box.right + scrollX <= 0 || box.bottom + scrollY <= 0)) return "invisible";
  if (!scrolls && box.left + scrollX > 9000) return "invisible";
  return blendsIn(element, own) ? "invisible" : "";
}

// A dropdown may lie, transparent, over the box that shows its value.
function boxUnder(field) {
  const { opacity, pointerEvents } = getComputedStyle(field);
  const own = field.getBoundingClientRect();
  if (Number(opacity) >= 0.1 || pointerEvents === "none" || own.width < 10 || !isRendered(field)) return null;
  const showsThrough = (other) => {
    const box = other.getBoundingClientRect();
    const overlaps = box.left < own.right && own.left < box.right && box.top + 4 < own.bottom && own.top < box.bottom - 4;
    return overlaps && !other.contains(field) && !sightOf(other);
  };
  const near = [parentOf(field), parentOf(parentOf(field))];
  return near.find((box) => box && box.offsetHeight < own.height * 2 && [...box.children].some(showsThrough)) ?? null;
}

// A dropdown library draws a box that takes the clicks, with its real field hidden or buried in it.
function frameOf(field) {
  if (!isRendered(field)) return null;
  let frame = null;
  for (let node = parentOf(field), depth = 0; node && depth < 5; node = parentOf(node), depth++) {
    if (node.offsetHeight > 80 || node.querySelectorAll("input:not([type=hidden]), textarea").length > 1) break;
    const takesClicks = clickable.has(node) || node.matches("[role=combobox]") || getComputedStyle(node).cursor === "pointer";
    if (takesClicks && !node.matches("tr, td, li, form, label") && !sightOf(node)) frame ??= node;
    if (frame && frame.offsetWidth < 30) frame = null;
  }
  const isBuried = () => getComputedStyle(field).pointerEvents === "none" || holds(frame, coverOf(field));
  return frame && (sightOf(field) || isBuried()) ? frame : null;
}

// A web component may draw a field's box and label, and show the input only once it has the focus.
function drawnBoxOf(field) {
  const host = field.getRootNode().host;
  if (!host || field.matches(":focus") || !isRendered(field) || sightOf(field) !== "invisible" || field.offsetWidth < 20) return null;
  return host.shadowRoot.querySelectorAll(FIELDS).length === 1 && host.offsetHeight < 200 && !sightOf(host) ? host : null;
}

// A styled checkbox hides its input and shows its label, so the label is what a person presses.
function faceOf(element) {
  if (element.matches("select")) return boxUnder(element) || element;
  if (element.matches("input[role=combobox]")) return boxUnder(element) || frameOf(element) || element;
  if (!element.matches("input[type=checkbox], input[type=radio], input[type=file]")) {
    return (element.matches("input, textarea") && drawnBoxOf(element)) || element;
  }
  if (!sightOf(element)) return element;
  const label = labelsOf(element).find((each) => !sightOf(each));
  if (label) return label;
  const drawnOver = isRendered(element) && element.offsetWidth > 3;
  const painted = element.type === "file" || element.nextElementSibling?.matches("svg, span, i, label");
  return drawnOver && painted ? parentOf(element) : element;
}

// A link that wraps has several boxes, and one around blocks has empty ones too.
const firstBoxOf = (element) =>
  [...element.getClientRects()].find((box) => box.width && box.height) ?? element.getBoundingClientRect();

// What lies over the element's centre, if anything does.
function coverOf(element) {
  const box = firstBoxOf(element);
  const x = box.left + box.width / 2;
  const y = box.top + box.height / 2;
  if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) return null;
  const top = elementAt(x, y);
  if (!top || holds(element, top) || top.closest("label")?.control === element) return null;
  // Over text that a component shows through a slot, the browser names the component itself.
  return top.shadowRoot && holds(top, element) && element.querySelector("slot") ? null : top;
}

// An opaque screen that lets clicks through, such as a splash that never faded.
function veilOver(element) {
  const isAVeil = (node) => {
    const style = getComputedStyle(node);
    if (style.position !== "fixed" || style.pointerEvents !== "none" || node.contains(element)) return false;
    const isOpaque = channels(style.backgroundColor)?.[3] * Number(style.opacity) > 0.95 && style.mixBlendMode === "normal";
    return isOpaque && node.offsetWidth > innerWidth * 0.9 && node.offsetHeight > innerHeight * 0.9 && !sightOf(node);
  };
  return [...document.querySelectorAll("body > *, body > * > *")].slice(0, 200).filter(isAVeil).find((veil) => {
    const solid = veil.animate({ pointerEvents: ["auto", "auto"] }, 1000); // changes no markup
    const isOnTop = holds(veil, coverOf(element));
    solid.cancel();
    return isOnTop;
  });
}

// A script can scroll a page that a person cannot, as when a closed dialog has left its lock on.
function isPastALockedEdge(element) {
  if (window !== top || firstBoxOf(element).top < innerHeight || layerOf(element)) return false;
  const overflowOf = (node) => getComputedStyle(node).overflowY;
  for (let node = parentOf(element); node && node !== document.documentElement; node = parentOf(node)) {
    if (/auto|scroll/.test(overflowOf(node)) && node.scrollHeight > node.clientHeight) return false;
  }
  const root = overflowOf(document.documentElement);
  return /hidden|clip/.test(root === "visible" ? overflowOf(document.body) : root);
}

// The dialog, banner or backdrop that an element is part of.
function layerOf(element) {
  let layer = null;
  for (let node = element; node && node !== document.body; node = parentOf(node)) {
    if (node.matches("dialog, [role=dialog], [role=alertdialog]")) return node;
    const position = getComputedStyle(node).position;
    if (position === "fixed") return node;
    if (position === "absolute" || position === "sticky") layer = node;
  }
  return layer;
}

// The layer that shuts off the whole page, if there is one.
function backdrop() {
  const modal = [...document.querySelectorAll("dialog:modal")].pop();
  if (modal) return modal;
  const corners = [[2, 2], [innerWidth - 20, 2], [2, innerHeight - 20], [innerWidth - 20, innerHeight - 20]];
  const layers = corners.map(([x, y]) => layerOf(elementAt(x, y)));
  return layers.find((layer) => layer && layers.filter((other) => other === layer).length >= 2 &&
    layer.offsetWidth > innerWidth * 0.9 && layer.offsetHeight > innerHeight * 0.9) || null;
}

// In a crystallized test, using a control that nobody could see raises a page error.
for (const type of ["pointerdown", "input"]) {
  addEventListener(type, (event) => {
    const target = window.__testdriverGuards && event.isTrusted && event.composedPath()[0];
    const control = target && (target.closest("button, a, [role], label, select") || target);
    if (control && control.type !== "file" && sightOf(faceOf(control)) === "invisible") {
      reportError(new Error(`"${textOf(control)}" is invisible to a person`));
    }
  }, true);
}
