// Reports what a demo or a person does, with the page as it was just before.

let tell = null;
let pressed = null;
let labelled = null;
let typing = null;
let handling = false;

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

function onInput(event) {
  const element = event.composedPath()[0];
  // Scripts echo a choice into hidden fields. Playwright's own choices are untrusted too.
  // It sets a date as it takes the focus, while the field that it left still reports a change.
  const isSet = /^(date|time|month|week|color|range)/.test(element.type) && element.matches(":focus");
  if (!event.isTrusted && ((handling && !isSet) || (element.type !== "file" && sightOf(element)))) return;
  if (element.matches("[type=checkbox], [type=radio]")) return;
  if (element.localName === "select" || element.type === "file") return;
  if (typing?.target !== element) typing = seen(element);
  report("fill", typing, element.isContentEditable ? element.innerText : element.value);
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
    report(event.detail === 2 ? "dblclick" : "click", view);
  } else if (element === target) {
    report(target.checked ? "check" : "uncheck", view);
  }
}

function onRelease() {
  // Some widgets act on the press or the release and remove their option, so that no click follows.
  const isEntry = pressed?.target.matches("[role=option], [role^=menuitem]");
  if (isEntry || (pressed && !(pressed.target.isConnected && isRendered(pressed.target)))) {
    report("click", pressed);
    pressed.reported = true;
  }
}

function onKey(event) {
  const element = event.composedPath()[0];
  const writing = element.localName === "textarea" || element.isContentEditable;
  const inField = element.matches?.("input:not([type=submit], [type=button]), [role=combobox]");
  const sends = event.key === "Enter" && (event.ctrlKey || event.metaKey) && writing;
  if (sends) report("press", seen(element), "ControlOrMeta+Enter");
  else if (inField && /^(Enter|ArrowDown|ArrowUp)$/.test(event.key)) report("press", seen(element), event.key);
}

function record() {
  if (tell) return;
  tell = (message) => window.__testdriverRecord(message);
  const handlers = {
    pointerdown: (event) => (pressed = event.isTrusted ? seen(event.composedPath()[0]) : null),
    pointerup: onRelease,
    click: onClick,
    input: onInput,
    change: onChange,
    keydown: onKey,
  };
  for (const [type, handler] of Object.entries(handlers)) {
    // Playwright stops a press that missed at the window, and then tries again.
    (/^(pointer|click)/.test(type) ? document : window).addEventListener(type, (event) => {
      if (!window.__testdriverRecord) return;
      if (type !== "input" && type !== "keydown") typing = null;
      handler(event);
      if (!event.isTrusted && type !== "change") return;
      handling ||= type === "keydown" ? false : type;
      // A message, unlike a timer, is not delayed past Playwright's next action.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => (handling = false);
      channel.port2.postMessage(null);
    }, true);
  }
}
