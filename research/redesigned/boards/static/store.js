// The client's copy of the workspace, the API that changes it, and the router.
import { h, toast } from "./ui.js";
import { design, t } from "./words.js";

const API = design.v2Routes ? "/api/v2" : "/api";
export const BASE = design.v2Routes ? "/w/northwind" : "";
export const workspace = {};
export const isAdmin = () => ["Owner", "Admin"].includes(workspace.me.role);
export const redraw = () => dispatchEvent(new Event("redraw"));

export async function load() {
  const response = await fetch(`${API}/workspace`);
  if (!response.ok) return location.assign("/login");
  Object.assign(workspace, await response.json());
  redraw();
}

export async function write(method, path, body, message = "Saved") {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${API}/${path}`, { method, headers, body: JSON.stringify(body) });
  toast(response.ok ? message : "Something went wrong");
  await load();
  return response.ok;
}

export function go(path) {
  history.pushState(null, "", BASE + path);
  dispatchEvent(new Event("popstate"));
}

export const link = (path, label, props) =>
  h("a", { ...props, href: BASE + path, onclick: (event) => { event.preventDefault(); go(path); } }, t(label));
