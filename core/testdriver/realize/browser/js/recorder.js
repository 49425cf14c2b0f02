// Reports what a demo or a person does, with the page as it was just before.

let tell = null;
let pressed = null;
let labelled = null;
let typing = null;
let handling = false;
let keyed = null; // a field that has been given a key, and may take it with no `input` event

function seen(element) {
  const page = readPage([], [], element);
  const line = [];
  for (let node = element; node; node = parentOf(node)) line.push(node);
  const control = line.find((node) => elements.has(numbers.get(node)) && (node !== element || roleOf(node)));
  const label = element.closest("label")?.control;
  // Inside something role-less and large, such as a dropdown, the item is what was meant.
  const item = control && !roleOf(control) && textOf(element) && textOf(element) !== textOf(control);
  const target = label || (item && elements.has(numbers.get(element)) ? element : control) || element;
  return { page, number: numberOf(target), target };
}

function report(op, view, value = "") {
  tell(JSON.stringify({ op, value, number: view.number, page: view.page, url: location.href }));
}

const contentOf = (field) => (field.isContentEditable ? field.innerText.replace(/\n+$/, "") : field.value);
const heldKeys = (event) =>
  [(event.ctrlKey || event.metaKey) && "ControlOrMeta", event.altKey && "Alt", event.shiftKey && "Shift"].filter(Boolean);

// Masks, and editors with a model of their own, refuse the key and draw its result themselves.
function watchField(field) {
  if (keyed || !(field.isContentEditable || field.matches?.("input:not([type=checkbox], [type=radio], [type=file])"))) return;
  if (typing?.target !== field) typing = seen(field);
  keyed = { field, view: typing, was: contentOf(field) };
  later(reportKeyed, 30);
}

function reportKeyed() {
  if (keyed && contentOf(keyed.field) !== keyed.was && contentOf(keyed.field)) report("fill", keyed.view, contentOf(keyed.field));
  keyed = null;
}

function onPress(event) {
  const element = event.composedPath()[0];
  pressed = event.isTrusted ? seen(element) : null;
  hovers = false;
  if (!pressed) return;
  const places = [...placesFor(pressed.target)].map(([name, place]) => [name, place.getBoundingClientRect(), place]);
  Object.assign(pressed, { places, x: event.clientX, y: event.clientY });
  if (element.localName === "canvas") report("refuse", pressed, "presses a spot on a canvas");
  else if (event.button === 2) report("click", pressed, "right");
  pressed.reported = event.button === 2;
}

// A list may make room as the thing comes near, so each place counts where it stood at the start.
function onDrop({ clientX: x, clientY: y, isTrusted }) {
  if (!isTrusted || !pressed || pressed.reported || Math.hypot(x - pressed.x, y - pressed.y) < 12) return;
  if (pressed.target.matches(FIELDS) || pressed.target.isContentEditable) return;
  const isUnder = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const under = pressed.places.filter(([, box, place]) => isUnder(pressed.scrolled ? place.getBoundingClientRect() : box));
  const names = under.sort((a, b) => areaOf(b[2]) - areaOf(a[2])).map(([name]) => name);
  if (names.length) report("drag", pressed, names);
  else if (getSelection().isCollapsed) report("refuse", pressed, "drags something to a spot that has no name of its own");
  pressed.reported = true;
}

function onInput(event) {
  const element = event.composedPath()[0];
  // Scripts echo a choice into hidden fields. Playwright's own choices are untrusted too.
  // It sets a date as it takes the focus, while the field that it left still reports a change.
  const isSet = /^(date|time|month|week|color|range)/.test(element.type) && element.matches(":focus");
  if (!event.isTrusted && ((handling && !isSet) || (element.type !== "file" && sightOf(element)))) return;
  if (element.matches("[type=checkbox], [type=radio]")) return;
  if (element.localName === "select" || element.type === "file") return;
  if (typing?.target !== element) typing = seen(element);
  if (keyed?.field === element) keyed.was = contentOf(element);
  report("fill", typing, contentOf(element));
}

function onChange(event) {
  const element = event.composedPath()[0];
  if (!event.isTrusted && handling) return;
  if (element.type === "file") {
    for (const file of element.files) report("upload", seen(element), file.name);
  } else if (element.localName === "select" && !sightOf(faceOf(element))) {
    const view = seen(element);
    for (const option of element.selectedOptions) report("select", view, String(option.index));
  }
}

function onClick(event) {
  const element = event.composedPath()[0];
  const early = pressed;
  pressed = null;
  if (!event.isTrusted || early?.reported) return;
  // Enter in a field presses the form's button, and has been reported as the key that it was.
  if (event.detail === 0 && element.form && !element.matches(":focus, [type=checkbox], [type=radio], [type=file]")) return;
  const isPassedOn = labelled === element; // by its label, whose own click has been reported
  labelled = isPassedOn ? null : element.closest("label")?.control;
  if (isPassedOn && !element.matches("[type=checkbox], [type=radio]")) return;
  const view = early || seen(element);
  const { target } = view;
  if (target.matches("select, [type=file]")) return;
  if (!target.matches("[type=checkbox], [type=radio]")) {
    if (event.detail === 2) report("dblclick", view);
    else report("click", view, heldKeys(event).join("+"));
  } else if (element === target) {
    report(target.checked ? "check" : "uncheck", view);
  }
}

function onRelease(event) {
  onDrop(event);
  if (pressed?.reported) return;
  // Some widgets act on the press or the release and remove their option, so that no click follows.
  const isEntry = pressed?.target.matches("[role=option], [role^=menuitem]");
  if (isEntry || (pressed && !(pressed.target.isConnected && isRendered(pressed.target)))) {
    report("click", pressed);
    pressed.reported = true;
  }
}

function onKey(event) {
  const element = event.composedPath()[0];
  if (!event.isTrusted || /^(Control|Meta|Alt|AltGraph|Shift|CapsLock|Dead|Process)$/.test(event.key)) return;
  const key = [...heldKeys(event), event.key === " " ? "Space" : event.key].join("+");
  const isTypedIn = element.isContentEditable || element.matches("textarea, input:not([type=submit], [type=button], [type=checkbox], [type=radio], [type=file])");
  const edits = /^(Shift\+)?(.|Space)$|^ControlOrMeta\+(Shift\+)?[acvxyz]$|(Backspace|Delete|Home|End|Left|Right)$/iu;
  if (isTypedIn && edits.test(key)) return watchField(element);
  // The browser answers these itself, with a click or a change that is reported as such.
  const isNative = element.matches("select") ? key.length < 10 && key !== "Escape"
    : element.matches("[type=checkbox], [type=radio]") ? /^(Space|Arrow)/.test(key)
    : element.matches("button, a[href], summary, input") && /^(Enter|Space)$/.test(key);
  if (!isTypedIn && (isNative || event.key === "Tab")) return;
  const hasFocus = isTypedIn || roleOf(element) || (element.tabIndex >= 0 && element !== document.body);
  report("press", hasFocus ? seen(element) : { page: readPage(), number: 0 }, key);
}

// The pointer passes over all sorts of things. Only where a demo rests it on purpose is of note.
let hovers = false;
const expectHover = () => (hovers = true);

function record() {
  if (tell) return;
  tell = (message) => window.__testdriverRecord(message);
  const handlers = {
    pointerdown: onPress,
    drop: onDrop,
    beforeinput: (event) => watchField(event.composedPath()[0]),
    pointerup: onRelease,
    click: onClick,
    input: onInput,
    change: onChange,
    keydown: onKey,
  };
  addEventListener("scroll", () => pressed && (pressed.scrolled = true), true);
  addEventListener("pointerover", (event) => hovers && (report("hover", seen(event.composedPath()[0])), (hovers = false)), true);
  for (const [type, handler] of Object.entries(handlers)) {
    // Playwright stops a press that missed at the window, and then tries again.
    (/^(pointer|click)/.test(type) ? document : window).addEventListener(type, (event) => {
      if (!window.__testdriverRecord) return;
      if (event.isTrusted && !type.endsWith("input")) reportKeyed();
      if (!/input|keydown/.test(type)) typing = null;
      handler(event);
      if (!event.isTrusted && type !== "change") return;
      handling ||= /keydown|beforeinput/.test(type) ? false : type;
      // A message, unlike a timer, is not delayed past Playwright's next action.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => (handling = false);
      channel.port2.postMessage(null);
    }, true);
  }
}
