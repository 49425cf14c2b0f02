// Reads a calendar of any make: its days, the month that it shows, and how to turn to another.

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "ru"];
const ONWARD = /next|forward|right|[›»>→▶❯]/i;
const BACKWARD = /prev|back|left|[‹«<←◀❮]/i;
let monthNames = null;
let firstsBefore = new Set();
let halfGiven = null; // the field of a range that has been given its first day

function* descendantsOf(element) {
  for (const child of childrenOf(element)) {
    if (child.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(child.localName)) continue;
    yield child;
    yield* descendantsOf(child);
  }
}

const ownText = (element) =>
  tidy([...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join(""));

// Each run of cells that counts from 1 to 28 or more. The number of a week may stand between two.
function monthGrids() {
  const cells = [...descendantsOf(document.body)].filter((cell) => /^\d\d?$/.test(ownText(cell)) && isRendered(cell));
  const grids = [];
  cells.forEach((first, at) => {
    if (Number(ownText(first)) !== 1 || sightOf(first)) return;
    const days = [first];
    for (let next; (next = cells.slice(at + 1, at + 3).find((cell) => Number(ownText(cell)) === days.length + 1)); ) {
      days.push(next);
      at = cells.indexOf(next);
    }
    const isAGrid = days.length >= 28 && days.length <= 31 && firstBoxOf(days[7]).top > firstBoxOf(first).top;
    if (isAGrid && Math.abs(firstBoxOf(days[14]).left - firstBoxOf(days[21]).left) < 10) grids.push(days);
  });
  return grids;
}

// A calendar that is on show already, as in a sidebar, is not the one that a field opens.
// Returns whether the field's own stands open, and waits for the end of a range.
function noteCalendars(field) {
  if (halfGiven === field && openedGrids().length) return true;
  halfGiven = null;
  firstsBefore = new Set(monthGrids().map((days) => days[0]));
  return false;
}

const openedGrids = () => monthGrids().filter((days) => !firstsBefore.has(days[0]));

function awaitsAnotherDay(field) {
  const parts = openedGrids().flatMap((days) => [...days, ...ancestorsOf(days[0], 6)]);
  const marks = [field, ...parts].map((part) => part.getAttributeNames() + attribute(part, "class"));
  const isARange = /rangeMode|range.?start|first.in.range|start.?date|date.?range|-range-from-/i.test(marks.join(" "));
  const isUnfinished = /[–~-]\s*$/.test(field.value || field.textContent);
  halfGiven = halfGiven !== field && (isARange || isUnfinished) ? field : null;
  return halfGiven !== null;
}

function namesOfMonths() {
  const languages = [...new Set([document.documentElement.lang.split(/[-_]/)[0], ...LANGUAGES])];
  const styles = [{ month: "long" }, { month: "long", day: "numeric" }, { month: "short" }];
  return styles.flatMap((style) => languages.filter((tag) => /^[a-z]{2,3}$/.test(tag)).map((language) => {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: "gregory" });
    const nameOf = (month) => format.formatToParts(new Date(2001, month, 15)).find((part) => part.type === "month").value;
    return Array.from({ length: 12 }, (_, month) => nameOf(month).toLowerCase().replace(".", ""));
  }));
}

// Counted from the year 0, so that two can be subtracted.
function monthIn(text) {
  const inNumbers = /(\d{4})\s*[-年년]\s*(\d\d?)/.exec(text);
  if (inNumbers) return inNumbers[1] * 12 + (inNumbers[2] - 1);
  const year = /(?<!\d)(19|2\d)\d\d(?!\d)/.exec(text);
  const said = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  for (const names of year ? (monthNames ??= namesOfMonths()) : []) {
    const name = said.find((word) => names.includes(word));
    if (name) return year[0] * 12 + names.indexOf(name);
  }
  return null;
}

function shownIn(element) {
  if (!isRendered(element)) return "";
  if (element.localName === "select") return element.selectedOptions[0]?.label ?? "";
  return element.matches("input[type=number]") ? element.value : ownText(element);
}

function ancestorsOf(element, most) {
  const line = [];
  for (let node = element; node && node !== document.body && line.length < most; node = parentOf(node)) line.push(node);
  return line;
}

// What stands over a grid, from the nearest outward: its title and its arrows.
function headersOf(days) {
  const top = firstBoxOf(days[0]).top;
  const around = ancestorsOf(days[0], 14).filter((node) => holds(node, days[27]) && node.offsetHeight < 620);
  const isAbove = (element) => firstBoxOf(element).top < top - 20 && !sightOf(faceOf(element));
  return around.map((node) => [...descendantsOf(node)].filter(isAbove));
}

function monthOf(days) {
  const labels = ancestorsOf(days[14], 3).flatMap((cell) => [...cell.attributes].map((each) => each.value));
  const titles = () => headersOf(days).map((header) => header.map(shownIn).join(" "));
  return labels.map(monthIn).find(Boolean) ?? titles().map(monthIn).find(Boolean) ?? null;
}

function marksOf(element) {
  const names = ["aria-label", "title", "class", "data-action", "data-testid", "name", "part"];
  return [...names.map((name) => attribute(element, name)), textOf(element)].join(" ");
}

function arrowIn(header, months) {
  const isPressed = (element) => element.matches("button, a") || getComputedStyle(element).cursor === "pointer";
  const buttons = header.filter((each) => isPressed(each) && each.offsetWidth < 110 && !each.matches(FIELDS));
  const outermost = buttons.filter((each) => !buttons.some((other) => other !== each && holds(other, each)));
  const [towards, away] = months > 0 ? [ONWARD, BACKWARD] : [BACKWARD, ONWARD];
  const named = outermost.filter((each) => towards.test(marksOf(each)) && !away.test(marksOf(each)));
  const byYears = named.find((each) => /year|super|double/i.test(marksOf(each)));
  if (named.length > 1 && byYears) return Math.abs(months) >= 12 ? byYears : named.find((each) => each !== byYears);
  if (named.length) return named[0];
  const wordless = outermost.filter((each) => !/[\p{L}\p{N}]/u.test(each.textContent));
  wordless.sort((a, b) => firstBoxOf(a).left - firstBoxOf(b).left);
  const pair = wordless.length === 4 ? wordless.slice(1, 3) : wordless.slice(-2);
  return pair.length === 2 ? pair[Number(months > 0)] : null;
}

function registered(element) {
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  elements.set(numberOf(element), element);
  return numberOf(element);
}

const isBarred = (cell) => ancestorsOf(cell, 3).some((node) =>
  node.matches(":disabled, [aria-disabled=true]") || /(^|[\s_-])disabled($|[\s-])/.test(attribute(node, "class")));

// The next thing to do in the calendar that has opened, or null where none has.
function towardsDate(year, month, day) {
  const grids = openedGrids();
  if (!grids.length) return null;
  const wanted = year * 12 + month - 1;
  const shown = grids.map(monthOf);
  const cell = grids[shown.indexOf(wanted)]?.[day - 1];
  if (cell) return { away: 0, number: registered(cell), barred: isBarred(cell) };
  if (!shown[0]) return { away: null };
  const [away, headers] = [wanted - shown[0], headersOf(grids[0])];
  const isTheYear = (option) => tidy(option.label) === String(year) && !option.selected;
  const years = headers.flat().find((list) => list.localName === "select" && [...list.options].some(isTheYear));
  if (years) return { away, number: registered(years), option: [...years.options].findIndex(isTheYear) };
  const arrow = headers.map((header) => arrowIn(header, away)).find(Boolean);
  return arrow ? { away, number: registered(arrow), barred: isBarred(arrow) } : { away: null };
}

// The button that some calendars wait for before they hand their day over.
function calendarButton() {
  const [days] = openedGrids();
  const isItsOwn = (node) => !node.querySelector("form, textarea, input:not([type=number])");
  const around = days ? ancestorsOf(days[0], 16).filter(isItsOwn).pop() : null;
  const accepts = (each) => each.matches("button") && !sightOf(each) && /^(ok|apply|done|select|choose|set)$/i.test(textOf(each));
  const button = around && [...descendantsOf(around)].find(accepts);
  return button ? registered(button) : null;
}
