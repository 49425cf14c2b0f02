// Addresses, and calls to the API.
import { notify } from "./ui.js";

export const MOVED = { "time-off": "leave", approvals: "inbox", employees: "directory", equipment: "assets" };

export const url = (section, ...rest) => "/" + [(design.renamed && MOVED[section]) || section, ...rest].join("/");
export const refresh = () => dispatchEvent(new Event("refresh"));

export function go(address) {
  history.pushState(null, "", address);
  refresh();
}

let waiting = 0;
export async function api(path, method = "GET", body = undefined) {
  const busy = (change) => document.body.classList.toggle("busy", (waiting += change) > 0);
  busy(1);
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${design.renamed ? "/api/v2" : "/api"}/${path}`, options).finally(() => busy(-1));
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { refused: true });
  return answer;
}

// A write that has no form in which to show a refusal.
export async function perform(message, ...call) {
  notify(await api(...call).then(() => message, (problem) => problem.message));
  refresh();
}
