// A frame of an origin that is not allowed may be shown, but no key and no text reaches it.

(allowed) => {
  const { origin } = location.protocol.startsWith("http") ? location : window;
  if (origin === "null" || allowed.includes(origin)) return;
  for (const type of ["keydown", "keypress", "keyup", "beforeinput", "textInput", "paste", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      window.__testdriverTypedAbroad(origin);
    }, true);
  }
}
