// The two ways out of a page that no route sees: WebSockets and service workers.

// Each message waits, in its turn, for browser/traffic.py to let it go.
const outboxes = new WeakMap();
const { send: transmit, close: hangUp } = WebSocket.prototype;
const inTurn = (socket, job) => outboxes.set(socket, Promise.resolve(outboxes.get(socket)).then(job).catch(() => {}));
const readable = (data) => (typeof data === "string" ? data : "\0");

WebSocket.prototype.send = function (data) {
  if (this.readyState !== WebSocket.OPEN) return transmit.call(this, data);
  const kept = data instanceof Blob || typeof data === "string" ? data : new Blob([data]); // a buffer may be used again
  const verdict = window.__testdriverSocket(this.url, readable(data), wasTouched() ? "prompted" : "unprompted");
  const hear = async ({ data }) =>
    (await window.__testdriverSocket(this.url, readable(data), "answer")) && this.removeEventListener("message", hear);
  verdict.finally(depart());
  inTurn(this, async () => {
    if (!(await verdict)) return;
    this.addEventListener("message", hear);
    transmit.call(this, kept);
  });
};
WebSocket.prototype.close = function (...given) {
  if (outboxes.has(this)) inTurn(this, () => hangUp.apply(this, given));
  else hangUp.apply(this, given);
};

// A worker's requests could not be held, so none runs. The app is given one that does nothing.
if (Object.getOwnPropertyDescriptor(Navigator.prototype, "serviceWorker") && origin !== "null") {
  const idle = (parts) => Object.assign(new EventTarget(), parts);
  const registration = idle({
    scope: `${origin}/`, installing: null, waiting: null,
    active: idle({ state: "activated", postMessage() {} }),
    pushManager: { getSubscription: async () => null },
    update: async () => registration,
    unregister: async () => true,
  });
  const { promise, resolve } = Promise.withResolvers();
  const register = async () => (say("__testdriver worker"), resolve(registration), registration);
  Object.defineProperties(navigator.serviceWorker, { ready: { value: promise }, register: { get: () => register, set() {} } });
}
