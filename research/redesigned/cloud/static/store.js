// The API client and the router. Both announce changes with events, which main.js draws.
import { h, toast } from "./ui.js";

export const data = {};

export async function api(method, path, body) {
  const response = await fetch(`${design.api ?? "/api"}/${path}`, {
    method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body),
  });
  if (response.status === 401) location.assign("/login");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function saved() {
  toast("Changes saved");
  dispatchEvent(new Event("stale"));
}

export function write(method, path, body) {
  return api(method, path, body).then(saved, (error) => {
    toast(error.message);
    dispatchEvent(new Event("stale"));
  });
}

const slug = design.slug ?? "";
export const here = () => location.pathname.slice(slug.length) || "/";

export function go(path) {
  history.pushState(null, "", slug + path);
  dispatchEvent(new Event("popstate"));
}

export const link = (path, attributes, ...children) => h("a", {
  href: slug + path, onclick: (event) => { event.preventDefault(); go(path); }, ...attributes,
}, children);
