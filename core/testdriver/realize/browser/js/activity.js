// Knows whether the page is still busy, so that nobody has to sleep and hope.

const later = window.setTimeout.bind(window);
const cancel = window.clearTimeout.bind(window);
const timers = new Map();
const armings = new Map();
const clickable = new WeakSet();
const ears = new WeakMap(); // the kinds of event that each element listens for
const openings = new Set(); // timers that the page set as it opened, which may yet wake it
let ours = []; // this script's own listeners
let touched = false;
let mutations = 0;
let sealed = false;
let lively = false; // it asks for data by itself, so what it shows depends on when one looks
let listens = false; // it polls, or has things pushed to it

window.setTimeout = function (callback, delay, ...rest) {
  if (typeof callback !== "function") return later(callback, delay, ...rest);
  const id = later(function (...given) {
    timers.delete(id);
    return callback.apply(this, given);
  }, delay, ...rest);
  // A timer that keeps arming itself is a poll or a clock, and will never be done.
  const kind = `${delay} ${Function.prototype.toString.call(callback).slice(0, 80)}`;
  armings.set(kind, (armings.get(kind) || 0) + 1);
  if (armings.get(kind) <= 3) timers.set(id, Number(delay) || 0);
  if (!touched && timers.get(id) <= 3000) openings.add(id);
  return id;
};
window.clearTimeout = (id) => {
  timers.delete(id);
  cancel(id);
};

// A request takes a moment to show outside the page. Until then, only the page knows of it.
const departures = new Map();
function depart() {
  const ticket = {};
  departures.set(ticket, performance.now());
  return () => departures.delete(ticket);
}
const stay = () => departures.clear();
const request = window.fetch;
window.fetch = function (...given) {
  lively = true;
  return request.apply(window, given).then(drained).finally(depart());
};
// An answer that the page does not read would stay open for another 50 ms. One that it does read
// has ended, as seen from outside, before the page has its body.
function drained(answer) {
  const length = Number(answer.headers.get("content-length"));
  if (length > 0 && length < 65536) answer.clone().arrayBuffer().catch(() => {}).finally(depart());
  return answer;
}
const { send } = XMLHttpRequest.prototype;
XMLHttpRequest.prototype.send = function (...given) {
  lively = true;
  this.addEventListener("loadend", depart());
  return send.apply(this, given);
};
for (const name of ["setInterval", "WebSocket", "EventSource"]) {
  const noting = (how) => (...given) => ((lively = listens = true), how(...given));
  window[name] = new Proxy(window[name], { apply: noting(Reflect.apply), construct: noting(Reflect.construct) });
}
const openWindow = window.open;
window.open = function (...given) {
  depart();
  return openWindow.apply(window, given);
};
for (const type of ["submit", "click"]) {
  addEventListener(type, (event) => {
    const leaves = type === "submit" || event.target.closest?.("a[target]");
    if (leaves && !event.defaultPrevented) depart();
  });
}
window.navigation?.addEventListener("navigate", (event) => event.destination.sameDocument || depart());

const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  ours?.push([this ?? window, type, ...rest]);
  if (this instanceof Element) ears.set(this, (ears.get(this) ?? new Set()).add(type));
  if (this instanceof Element && /^(click|mousedown|pointerdown)$/.test(type)) clickable.add(this);
  return listen.call(this ?? window, type, ...rest);
};
const HANDLERS = "click mousedown pointerdown input change submit keydown keypress drop".split(" ");
const listensFor = (element, kinds) =>
  [...(ears.get(element) ?? []), ...HANDLERS.filter((type) => element[`on${type}`])].some((type) => kinds.test(type));

// An editor that writes its frame with `document.write` wipes every listener there.
function keepListening() {
  const all = ours;
  ours = null;
  new MutationObserver(() => all.forEach((each) => listen.call(...each))).observe(document, { childList: true });
}

for (const type of ["pointerover", "pointerdown", "input"]) addEventListener(type, () => armings.clear(), true);
for (const type of ["pointerdown", "keydown", "beforeinput", "input"]) addEventListener(type, () => (touched = true), true);
// What is done in one frame may be sent by another.
const wasTouched = () => touched || window !== top || document.activeElement?.localName === "iframe";

const observer = new MutationObserver(() => mutations++);
const everything = { subtree: true, childList: true, attributes: true, characterData: true };
observer.observe(document, everything);
const shadows = new Set();
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  observer.observe(root, everything);
  shadows.add(new WeakRef(root));
  sealed ||= options.mode === "closed";
  return root;
};

// The document leaves out the animations inside its components.
function animations() {
  for (const shadow of shadows) if (!shadow.deref()) shadows.delete(shadow);
  return [document, ...[...shadows].map((shadow) => shadow.deref())].flatMap((root) => root?.getAnimations() ?? []);
}

function busy(horizon) {
  // Widgets are often built on `load`, but one stalled image must not hold everything up.
  if (document.readyState === "loading") return true;
  if (document.readyState !== "complete" && performance.now() < 3000) return true;
  for (const [ticket, began] of departures) {
    if (performance.now() - began < 250) return true;
    departures.delete(ticket);
  }
  for (const delay of timers.values()) if (delay <= horizon) return true;
  const moving = (animation) =>
    animation.playState === "running" &&
    animation.effect?.getComputedTiming().endTime <= 1000 &&
    !/color|shadow|outline|decoration/.test(animation.transitionProperty || "");
  if (animations().some(moving)) return true;
  const waiting = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])";
  return horizon > 1000 && [...document.querySelectorAll(waiting)].some((e) => !sightOf(e));
}

const nextFrame = () =>
  new Promise((done) => {
    requestAnimationFrame(() => later(done, 0));
    later(done, 50); // a frame that is out of view is never painted
  });

// Whether a whole frame passed with no change and nothing due within `horizon` milliseconds.
async function rest(horizon, patience) {
  const deadline = performance.now() + patience;
  do {
    const before = mutations;
    await nextFrame();
    if (mutations === before && !busy(horizon)) return true;
  } while (performance.now() < deadline);
  return false;
}
