// Readies a control for the real mouse and keyboard, which cost far less than Playwright's actions.

let aimed = null;
let missed = false;

// The point to press. Should the page shift before the press lands, it reaches nothing else.
function aim(number) {
  const face = elements.get(number)?.isConnected && faceToPress(number);
  const box = face && firstBoxOf(face);
  if (!box) return null;
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  if (!holds(face, elementAt(...point))) return null;
  aimed = face;
  missed = false;
  return point;
}

// Where a pointer could rest on the element. Empty if it is out of view, or something lies over it.
function restingPointOn(element) {
  if (!element) return null;
  const box = firstBoxOf(element);
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  return holds(element, elementAt(...point)) ? point : [];
}

function hasMissed() {
  const result = missed || aimed !== null;
  aimed = null;
  missed = false;
  return result;
}

for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
  addEventListener(type, (event) => {
    if (!event.isTrusted) return;
    if (aimed) missed = !event.composedPath().includes(aimed);
    aimed = null;
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

// Whether what is typed next will replace the field's text.
function takeKeys(number) {
  const field = elements.get(number);
  if (!field?.isConnected || !field.select) return false;
  field.focus();
  field.select();
  return field.getRootNode().activeElement === field;
}

// A mask that listens for keys may drop or shuffle text that is put in whole.
const mayBeAMask = (field) => /^(text|tel)$/.test(field.type) && listensFor(field, /^(key|beforeinput)/);
function hasDropped(number, text) {
  const field = elements.get(number);
  const bare = (said) => said.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const isAMask = field?.matches(":focus") && field.value && mayBeAMask(field);
  return Boolean(isAMask) && !bare(field.value).includes(bare(text)) && takeKeys(number);
}

// A control that nothing listens to, and that the browser does not work itself, is "deaf".
// It is "waking" while a timer from the page's opening may yet change that.
function sleepOf(number) {
  const element = elements.get(number);
  const isNative = "a[href]:not([href='#']), summary, [popovertarget], [commandfor], form[action] *, form[method] *";
  if (!element || element.closest(isNative)) return "";
  for (let node = element; node && node !== document.body; node = parentOf(node)) if (listensFor(node, /./)) return "";
  return [...openings].some((id) => timers.has(id)) ? "waking" : "deaf";
}

// A native list has no part that a pointer could reach, so this is what Playwright does too.
function choose(number, indexes) {
  const list = elements.get(number);
  if (!list?.isConnected) return false;
  list.selectedIndex = -1;
  for (const index of indexes) list.options[index].selected = true;
  list.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  list.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}

// Scrolls down until that changes the page, as it does where rows are drawn only when in view.
async function scrollOn() {
  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight + 40 && element.clientHeight > 100 &&
    !element.matches(FIELDS) && /auto|scroll/.test(getComputedStyle(element).overflowY);
  const before = mutations;
  for (const pane of [document.scrollingElement, ...[...document.querySelectorAll("body *")].filter(scrolls)]) {
    for (let turn = 0, top = -1; turn < 30 && pane.scrollTop > top; turn++) {
      top = pane.scrollTop;
      pane.scrollBy({ top: pane.clientHeight * 0.9, behavior: "instant" });
      if (pane.scrollTop > top) await nextFrame();
      if (mutations !== before || departures.size) return true;
    }
  }
  return false;
}
