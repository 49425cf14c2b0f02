// What a person would call an element, and what kind of thing it is.

const tidy = (text) => (text || "").replace(/[\u200b\u00ad\u200e\u200f\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
const attribute = (element, name) => element.getAttribute(name) || "";
const parentOf = (node) => node.assignedSlot || node.parentElement || node.getRootNode().host;
const UNSEEN = /^(script|style|template|noscript|head|option|optgroup|datalist)$/;
const FIELDS = "input:not([type=hidden]), select, textarea";
const ROLES = new Set(
  ("button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option " +
    "combobox textbox searchbox spinbutton slider treeitem").split(" "),
);

function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes({ flatten: true }) : [];
  return assigned.length ? assigned : element.childNodes;
}

function isRendered(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const boxless = getComputedStyle(element).display === "contents";
  return boxless && (!parentOf(element) || isRendered(parentOf(element)));
}

const isIcon = (element) => /material-(icons|symbols)/.test(attribute(element, "class"));

function textOf(element, skip = null) {
  const shown = isRendered(element);
  const parts = [];
  (function gather(node) {
    for (const child of childrenOf(node)) {
      if (parts.length > 120) return;
      if (child.nodeType === Node.TEXT_NODE) parts.push(child.data);
      if (child.nodeType !== Node.ELEMENT_NODE || child === skip) continue;
      if (UNSEEN.test(child.localName) || child.matches(FIELDS) || isIcon(child)) continue;
      if (child.ariaHidden === "true" || (shown && !isRendered(child))) continue;
      const gap = getComputedStyle(child).display === "inline" && child.localName !== "br" ? "" : " ";
      const title = child.localName === "svg" && child.querySelector("title")?.textContent;
      const label = attribute(child, "aria-label") || attribute(child, "alt") || title;
      parts.push(gap);
      if (label) parts.push(` ${label} `);
      else if (child.localName !== "svg") gather(child);
      parts.push(gap);
    }
  })(element);
  return tidy(parts.join(""));
}

function roleOf(element) {
  const declared = attribute(element, "role").split(" ")[0];
  const tag = element.localName;
  if (tag === "select") return "select";
  const onlyShowsAChoice = declared === "textbox" && !element.matches(FIELDS) && !element.isContentEditable;
  if (onlyShowsAChoice && parentOf(element)?.closest("[role=combobox]")) return "";
  if (ROLES.has(declared)) return declared;
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "textarea") return "textbox";
  if (tag !== "input") {
    return element.isContentEditable && !parentOf(element)?.isContentEditable ? "textbox" : "";
  }
  if (/^(submit|button|reset|image)$/.test(element.type)) return "button";
  const drawn = element.ariaHidden === "true" && element.previousElementSibling;
  if (drawn && drawn.matches("[role=radio], [role=checkbox], [role=switch]")) return ""; // its copy for the form
  if (/^(checkbox|radio|file)$/.test(element.type)) return element.type;
  if (attribute(element, "aria-haspopup") === "listbox" && element.type === "text") return "combobox";
  return { hidden: "", search: "searchbox" }[element.type] ?? "textbox";
}

// `element.labels` walks the whole document each time, so a reading of the page keeps an index.
let labelsByRoot = null;
function labelsOf(element) {
  if (!labelsByRoot) return [...(element.labels || [])];
  const root = element.getRootNode();
  if (!labelsByRoot.has(root)) {
    labelsByRoot.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
  }
  return labelsByRoot.get(root).get(element) ?? [];
}

function declaredName(element, isLeftOut = () => false) {
  const root = element.getRootNode();
  const labels = attribute(element, "aria-labelledby").split(/\s+/).filter(Boolean);
  const named = labels.map((id) => root.getElementById(id)).filter((label) => label && !isLeftOut(label));
  return tidy(named.map((label) => textOf(label)).join(" ") || attribute(element, "aria-label"));
}

// The text that stands by a field which has no label: after a box to tick, before anything else.
function textBeside(element, after, noLabel = FIELDS) {
  const step = after ? "nextSibling" : "previousSibling";
  for (let node = element, depth = 0; node && depth < 3; node = parentOf(node), depth++) {
    for (let sibling = node[step]; sibling; sibling = sibling[step]) {
      if (sibling.nodeType === Node.TEXT_NODE && /\p{L}/u.test(sibling.data)) return tidy(sibling.data);
      if (sibling.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(sibling.localName)) continue;
      if ((!isRendered(sibling) && isRendered(element)) || sibling.matches("[role=toolbar]")) continue;
      if (sibling.matches(`${FIELDS}, button, ${noLabel}`) || sibling.querySelector(`${FIELDS}, ${noLabel}`)) return "";
      if (element.placeholder && sibling.querySelector("button, h1, h2")) return ""; // the page's title bar
      const text = textOf(sibling);
      if (text) return text.length <= 80 ? text : "";
    }
    if (parentOf(node)?.matches("form, body, fieldset")) break;
  }
  return "";
}

// What a dropdown is for, where its own name is only the value that it shows.
function labelBeside(element, role) {
  const inPage = /^(#$|javascript:)/.test(attribute(element, "href"));
  if (!(role === "clickable" || inPage || element.hasAttribute("aria-haspopup"))) return "";
  for (let node = element, depth = 0; node && depth < 3; node = parentOf(node), depth++) {
    const real = [node.previousElementSibling, node.nextElementSibling].find((other) => other?.localName === "select");
    if (real && sightOf(real)) return namesOf(real, "select").name;
  }
  return textBeside(element, false, "a[href]");
}

// `aria` is the accessible name. `name` is what is read on the screen, where the two disagree.
function namesOf(element, role) {
  const typed = element.matches(FIELDS) && role !== "button";
  const holdsValue = typed || role === "textbox" || role === "combobox";
  const labels = labelsOf(element).map((label) => textOf(label, element)).join(" ");
  const input = element.localName === "input";
  const text = typed ? "" : input ? tidy(element.value || element.alt) : textOf(element);
  const declared = declaredName(element) || tidy(labels);
  const fallback = tidy(attribute(element, "title") || attribute(element, "placeholder"));
  const aria = declared || (holdsValue ? "" : text) || fallback;
  const contradicted =
    /^(button|link|menuitem)$/.test(role) &&
    !element.hasAttribute("aria-haspopup") &&
    /\p{L}{3}/u.test(text) &&
    !aria.toLowerCase().includes(text.toLowerCase());
  const ticked = /checkbox|radio|switch/.test(role);
  let name = contradicted ? text : aria;
  // A dropdown is often labelled by its caption and by itself, which is the value that it shows.
  const isAList = role === "combobox" || attribute(element, "aria-haspopup") === "listbox";
  if (isAList && declared) name = declaredName(element, (label) => element.contains(label)) || name;
  // A widget may put its instructions for screen readers in place of its field's label.
  const caption = role === "textbox" && element.hasAttribute("aria-label") && tidy(labels).replace(/[\s:*]+$/, "");
  if (caption && !aria.toLowerCase().includes(caption.toLowerCase())) name = tidy(labels);
  const icon = name === text && element.querySelector("[role=img][aria-label]");
  if (icon && /\p{L}{2}/u.test(textOf(element, icon))) name = textOf(element, icon);
  const prompt = element.isContentEditable && (attribute(element, "aria-placeholder") || attribute(element, "data-placeholder"));
  const frame = element === document.body && window.frameElement; // an editor's
  if (!declared && prompt) name = tidy(prompt);
  else if (frame) name = textBeside(frame, false) || name || tidy(frame.title);
  else if (!declared && (holdsValue || (ticked && !text))) {
    name = textBeside(element, ticked) || ((ticked || (!aria && role !== "select")) && textBeside(element, !ticked)) || aria;
  }
  if (!/[\p{L}\p{N}]/u.test(name) && fallback) name = fallback;
  return { name, aria, text };
}

// Class names and icon names: all there is to go on when a control has no text.
function hintOf(element) {
  const words = [];
  for (const part of [element, ...element.querySelectorAll("i, svg, use, img, span")].slice(0, 5)) {
    words.push(attribute(part, "class"), attribute(part, "data-icon"), attribute(part, "icon"));
    if (part !== element) {
      const link = attribute(part, "href") || attribute(part, "xlink:href") || attribute(part, "src");
      if (!link.startsWith("data:")) words.push(link.split(/[#/]/).pop());
      words.push(attribute(part, "data-testid"));
    }
    if (isIcon(part)) words.push(part.textContent);
  }
  words.push(attribute(element, "data-action"), attribute(element, "data-tooltip"));
  return tidy(words.join(" "));
}
