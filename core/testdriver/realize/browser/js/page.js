// Reads the whole page in one pass, and finds an element again when it is time to act.

const MOST_CONTROLS = 10000;
const LONG_LIST = 300;
const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]";
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const BANNER = "header, nav, aside, [role=banner], [role=navigation]";
const LIVE = "[role=alert], [role=status], [aria-live]";
const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const numbers = new WeakMap();
let elements = new Map();
let counter = 0;
let lastHost = null;

function numberOf(element) {
  if (!numbers.has(element)) numbers.set(element, ++counter);
  return numbers.get(element);
}

// A web component's host takes the cursor and the listeners, and the real control is inside it.
const wrapsOneControl = (host) => host.shadowRoot?.querySelectorAll(PRESSABLE).length === 1 &&
  host.shadowRoot.firstElementChild?.matches("button, a[href]");

// One that is switched off loses its pointer, and must not be taken to have gone.
const isOff = (element, style) =>
  style.cursor === "not-allowed" || element.matches(".disabled, .is-disabled, [disabled], [aria-disabled=true]");

const isDraggable = (element, style) => attribute(element, "draggable") === "true" || /grab|move/.test(style.cursor);

// Something to press that says so only by its cursor, its listener or its tab stop.
function looksPressable(element, style, within) {
  if (element.matches("html, body, label, form, table, tbody, svg *")) return false;
  if (wrapsOneControl(element)) return false;
  const isMark = !element.firstElementChild && /^\s*[⋮⋯…×✕✖☰✎🗑]\s*$/u.test(element.textContent);
  const isOwn = !within.pointer || isMark || element.matches("[data-action], span[title]:empty, i[title]");
  const pointer = style.cursor === "pointer" && isOwn;
  if (/grab|move/.test(style.cursor) && !within.drags && !/\p{L}/u.test(element.textContent)) return true; // a handle
  const handled = clickable.has(element) || element.onclick || element.hasAttribute("aria-haspopup");
  const isDressedAsOne = element.matches("a:not([name], [id]), .btn") && !within.pointer;
  const barred = (isOff(element, style) || isDressedAsOne) && !within.clickable;
  if (!pointer && !handled && !barred && !(attribute(element, "tabindex") === "0")) return false;
  const fillsTheScreen = element.offsetWidth > innerWidth * 0.9 && element.offsetHeight > innerHeight * 0.9;
  if (fillsTheScreen && !element.textContent.trim()) return false; // a backdrop
  if (pointer) return element.querySelectorAll(PRESSABLE).length <= 3;
  return element.textContent.length < 160 && !element.querySelector(`${PRESSABLE}, [role]`);
}

// Widget libraries that draw only the entries in view give them no role.
const isDrawnOption = (element) =>
  /[-_](option|dropdown__item)(\s|$)/.test(attribute(element, "class")) && !element.querySelector(`${PRESSABLE}, [role=option]`);

// The box that shows a dropdown's value goes by the label of the field that is hidden in it.
function labelWithin(element, role) {
  const isBox = role === "combobox" || (role === "clickable" && !element.matches("tr, li"));
  const fields = isBox ? [...element.querySelectorAll(PRESSABLE)].filter((field) => !field.hidden) : [];
  const field = fields.length === 1 && fields[0].matches("[role=combobox]") && (role === "combobox" || sightOf(fields[0])) && fields[0];
  return field ? declaredName(field) || tidy(labelsOf(field).map((label) => textOf(label)).join(" ")) : "";
}

// A question that pops up by its button is a dialog, though its library may call it a tooltip.
const asksInABubble = (element) =>
  element.matches("[role=tooltip], [class*=popconfirm], .popover") && element.querySelectorAll("button").length > 1;

// The results of a search are often a live region, and are no notice for that.
const holdsAList = (region) => region.querySelectorAll(PRESSABLE).length > 4 || region.querySelector("table, [role=row]");

const iconOf = (element) => (element.matches("i, span, svg") && !element.textContent.trim() ? hintOf(element) : "");

function headingIn(element) {
  if (element.matches(HEADING)) return element;
  const small = element.childElementCount <= 3 && !element.matches("form, section, li, tr, details");
  const first = small && element.firstElementChild;
  return first && first.matches(HEADING) && !element.querySelector(FIELDS) &&
    element.textContent.length < first.textContent.length + 30 ? first : null;
}

// A date's field is often read-only, so that it is filled from its calendar.
function asksForADate(field) {
  const parts = [field, field.previousElementSibling, field.nextElementSibling, parentOf(field), ...labelsOf(field)];
  const said = parts.filter(Boolean).map((part) => [...part.attributes].map((each) => each.value) + ownText(part)).join(" ");
  return /(?<![a-z])date(?![a-z])|datum|calendar|pick(e?r|aday)|yyyy/i.test(said.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

function stateOf(element, face, shutter) {
  const sight = sightOf(face);
  if (sight) return sight;
  const off = element.matches(":disabled") || element.closest("[aria-disabled=true]");
  const typed = element.matches("input, textarea") && element.readOnly;
  const chooser = element.closest("[role=combobox], [aria-haspopup]") || (typed && asksForADate(element));
  if (off || (typed && !chooser) || element.classList.contains("disabled")) return "disabled";
  if (element.closest("[inert]")) return "covered";
  if (shutter && !holds(shutter, element)) {
    if (shutter.localName === "dialog" || !layerOf(element) || coverOf(face)) return "covered";
  }
  const { pointerEvents, cursor } = getComputedStyle(face);
  // Some libraries shut the page off behind a menu in this way, with no backdrop.
  if (pointerEvents === "none" && document.body.style.pointerEvents === "none") return "covered";
  return pointerEvents === "none" || cursor === "not-allowed" ? "disabled" : "";
}

// The panel that a tab, a toggle or a link within the page says that it shows.
function numberOpenedBy(element) {
  const pointers = ["href", "data-bs-target", "data-target"].map((name) => attribute(element, name));
  const id = attribute(element, "aria-controls") || pointers.find((to) => to.startsWith("#"))?.slice(1);
  const panel = id && element.getRootNode().getElementById(id);
  return panel ? numberOf(panel) : 0;
}

// Every instance of a component has the same ids inside it, so a wrapped field goes by its host's.
function idOf(element) {
  const root = element.getRootNode();
  return attribute(root.host && root.querySelectorAll(PRESSABLE + ", textarea").length <= 2 ? root.host : element, "id");
}

function describe(element, role, within, rows, shutter) {
  const form = element.form || within.form;
  const input = element.localName === "input";
  const flag = (name) => attribute(element, name) === "true";
  const marked = attribute(element, "aria-checked") || attribute(element, "aria-pressed");
  const opened = element.localName === "summary" ? String(parentOf(element).open) : "";
  const password = input && element.type === "password";
  const typed = element.matches(FIELDS) ? element.value : element.isContentEditable ? element.innerText : "";
  const meant = role === "option" ? attribute(element, "data-value") || attribute(element, "value") : "";
  const names = namesOf(element, role);
  const card = /^(link|button)$/.test(role) && names.name === names.text && headlineOf(element, rows);
  const isRow = card || (element.matches("button, a") && endsALine(element)) || (/^(clickable|text|option|treeitem)$/.test(role) && (rows.isRow(element) || isStacked(element)));
  const testIdName = TEST_IDS.find((name) => element.hasAttribute(name)) || "";
  return {
    number: numberOf(element),
    role,
    ...names,
    name: card || labelWithin(element, role) || names.name,
    tag: element.localName,
    type: input ? element.type : "",
    test_id: testIdName && attribute(element, testIdName),
    test_id_name: testIdName,
    id: idOf(element),
    field: attribute(element, "name"),
    placeholder: tidy(attribute(element, "placeholder")),
    autocomplete: attribute(element, "autocomplete"),
    href: role === "link" && typeof element.href === "string" ? element.href : "",
    hint: hintOf(element),
    drawing: role === "button" ? element.querySelector("path")?.getAttribute("d")?.slice(0, 80) ?? "" : "",
    blank: element.localName === "button" && !names.name && !element.children.length && !drawsAMark(element),
    value: password ? "*".repeat(Math.min(typed.length, 1)) : tidy(typed || meant),
    checked: input && /checkbox|radio/.test(element.type) ? element.checked : marked ? marked === "true" : null,
    options: role === "select"
      ? [...element.options].map((o) => [tidy(o.label), o.value, o.selected, o.matches(":disabled") || o.hidden])
      : [],
    multiple: Boolean(element.multiple),
    required: Boolean(element.required),
    editable: element.isContentEditable || (element.matches("input, textarea") && !element.readOnly && element.inputMode !== "none" && /^(text|search|combo)box$|spin/.test(role)),
    popup: element.hasAttribute("aria-haspopup") || element.hasAttribute("popovertarget"),
    expanded: { true: true, false: false }[attribute(element, "aria-expanded") || opened] ?? null,
    opens: numberOpenedBy(element),
    current: flag("aria-selected") || /^(page|true|step)$/.test(attribute(element, "aria-current")),
    submits: Boolean(element.form) && /^(submit|image)$/.test(element.type),
    form: form ? numberOf(form) : 0,
    action: form ? attribute(element, "formaction") || attribute(form, "action") : "",
    section: within.section,
    dialog: within.dialog,
    column: columnOf(element),
    beside: labelBeside(element, role),
    rows: rows.around(isRow ? [...within.rows, element] : within.rows),
    line: isRow ? -1 : rows.line(element),
    shape: `${within.shape}>${element.localName}`,
    lineage: within.lineage,
    passing: within.passing,
    drags: within.drags || isDraggable(element, getComputedStyle(element)),
    in_menu: within.menu,
    in_navigation: within.navigation,
    in_banner: Boolean(element.closest(BANNER)) && !element.closest("main, article, form") && !within.dialog,
    state: stateOf(element, faceOf(element), shutter),
  };
}

// The rows in the middle of a long list that have no part of any of the words.
function othersIn(list, words) {
  const bare = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const parts = bare(words.join(" ")).match(/[\p{L}\p{N}]+/gu) ?? [];
  const mayHoldOne = (text) => parts.some((part) => text.includes(part));
  const rows = [...list.children].slice(60, -20);
  const kind = Rows.kindOf(rows[0]);
  return new Set(rows.filter((row) => Rows.kindOf(row) === kind && row.textContent.trim() && !mayHoldOne(bare(row.textContent))));
}

// `words` and `also` add plain text to the controls: a delegated handler leaves no other trace.
// So do the `names` of remembered controls, since one that is switched off may be drawn as text.
function readPage(words = [], names = [], also = null, skims = false) {
  const rows = new Rows();
  const shutter = backdrop();
  const page = { controls: [], headings: [], texts: [], listed: [], skimmed: false, rows: rows.texts, at_rest: !busy(100) };
  const wanted = words.map((word) => word.toLowerCase());
  elements = new Map();
  labelsByRoot = new Map();

  function visit(element, within) {
    if (UNSEEN.test(element.localName) || page.controls.length > MOST_CONTROLS) return;
    const style = getComputedStyle(element);
    const own = [...childrenOf(element)].filter((node) => node.nodeType === Node.TEXT_NODE);
    const text = tidy(own.map((node) => node.data).join(" "));
    let role = roleOf(element);
    if (!role && !within.control) {
      const plain = text && !element.matches(HEADING) && !element.closest("label");
      const whole = plain && element.textContent.length < 120 && tidy(element.textContent).toLowerCase();
      if (within.floats && isDrawnOption(element)) role = "option";
      else if (looksPressable(element, style, within)) role = "clickable";
      else if (element === also || (whole && wanted.some((word) => whole.includes(word)))) role = "text";
      else if (names.includes((text || tidy(attribute(element, "title")) || iconOf(element)).toLowerCase()) && !element.closest("label")) role = "text";
    }
    if (role) {
      elements.set(numberOf(element), element);
      page.controls.push(describe(element, role, within, rows, shutter));
    }
    if (text && page.texts.length < 2000 && isRendered(element)) page.texts.push(text);
    const crumbs = /breadcrumb/i.test(attribute(element, "class") + attribute(element, "aria-label"));
    const listed = () => within.pointer || within.rows.some((row) => row.matches("li, tr, article") || row.querySelector("a, [aria-haspopup]"));
    const isLarge = text && role !== "clickable" && parseFloat(style.fontSize) >= 20 && /\p{L}{3}/u.test(text);
    const titles = (element.matches(HEADING) || (isLarge && !element.closest(`${HEADING}, ${BANNER}`))) && !within.control && (element.localName === "h1" || !listed());
    if ((crumbs || titles) && isRendered(element) && !headsARow(element)) {
      page.headings.push(textOf(element));
    }
    const floating = style.position === "fixed" && element.offsetHeight < innerHeight * 0.9 && shutter;
    const modal = element.matches(DIALOG) || asksInABubble(element) || floating || /\bmodal\b/.test(attribute(element, "class"));
    const grouping = element.matches("form, section, fieldset, table, [role=group], [role=radiogroup], [role=tabpanel], [role=region], [role=listbox]");
    const inner = {
      control: within.control || /^(button|link|select|option|tab|menuitem\w*)$/.test(role),
      pointer: style.cursor === "pointer",
      drags: within.drags || isDraggable(element, style),
      clickable: within.clickable || role === "clickable",
      floats: within.floats || (/absolute|fixed/.test(style.position) && /dropdown|select|menu|popper/i.test(attribute(element, "class"))),
      form: element.localName === "form" ? element : within.form,
      dialog: within.dialog || (modal && element !== document.body ? declaredName(element) || textOf(element) || "dialog" : ""),
      section: ((grouping || modal) && declaredName(element)) || (modal ? "" : within.section),
      rows: modal && element.matches(DIALOG) && !within.rows.length ? [] : rows.isRow(element) ? [...within.rows, element] : within.rows,
      shape: `${within.shape}>${element.localName}`,
      lineage: [...within.lineage, numberOf(element)],
      passing: within.passing || (element.matches(LIVE) && !holdsAList(element)),
      menu: within.menu || element.matches("[role=menu], [role=listbox], .menu, .dropdown-menu"),
      navigation: within.navigation || element.matches("nav, [role=navigation], [role=tablist]"),
    };
    const isListed = element.matches("tr, li, article, [role=row]") && !element.closest(BANNER) &&
      !element.querySelector("th + th, [role=columnheader]");
    if (isListed && page.listed.length < 200) page.listed.push(rows.index(element, null));
    let section = inner.section;
    const unread = skims && element.childElementCount > LONG_LIST ? othersIn(element, words) : null;
    page.skimmed ||= Boolean(unread?.size);
    for (const child of childrenOf(element)) {
      if (child.nodeType !== Node.ELEMENT_NODE || unread?.has(child)) continue;
      visit(child, section === inner.section ? inner : { ...inner, section });
      const heading = headingIn(child);
      if (heading && (isRendered(heading) || !isRendered(element))) section = textOf(heading);
    }
  }

  const top = { section: "", dialog: "", rows: [], shape: "", lineage: [], passing: false, menu: false, navigation: false };
  if (document.body) visit(document.body, top);
  labelsByRoot = null;
  page.headings.push(tidy(document.title));
  return { ...page, crowded: page.controls.length > MOST_CONTROLS, sealed, lively };
}

// Brings a control into view and says what, if anything, keeps a person from pressing it.
function reach(number) {
  const element = elements.get(number);
  if (!element?.isConnected) return { state: "gone" };
  const face = faceOf(element);
  let state = stateOf(element, face, backdrop());
  if (state && state !== "covered") return { state };
  if (!state && isPastALockedEdge(face)) return { state: "covered", cover: "the edge of a page that does not scroll" };
  face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  if (coverOf(face)) face.scrollIntoView({ block: "center", behavior: "instant" });
  const cover = coverOf(face) || veilOver(face);
  // A floating label or a drawn box over its own input is part of the control.
  const decoration = cover && element.matches(FIELDS) && parentOf(element).contains(cover) &&
    cover.offsetWidth <= parentOf(element).offsetWidth && parentOf(element).querySelectorAll(PRESSABLE).length === 1;
  if (!cover || decoration) return { state, sleep: sleepOf(number) };
  const layer = layerOf(cover) || cover;
  return { state: "covered", layer: numberOf(layer), cover: textOf(layer).slice(0, 60) };
}

// The nearest thing around a hidden control that a pointer could rest on.
function hostOf(number) {
  let node = parentOf(elements.get(number));
  while (node && sightOf(node)) node = parentOf(node);
  lastHost = node && node !== document.body && node.offsetHeight < innerHeight / 2 ? node : null;
  return lastHost;
}

const hoveredHost = () => lastHost;

function faceToPress(number) {
  const element = elements.get(number);
  const cover = element.matches("[type=checkbox], [type=radio]") && coverOf(faceOf(element));
  return cover || faceOf(element);
}
