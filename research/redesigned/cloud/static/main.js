import { FORMS, openForm } from "./forms.js";
import { project, projects, team, tokens } from "./pages.js";
import { api, data, go, here, link } from "./store.js";
import { button, closeDialog, dialog, h, iconButton, menu } from "./ui.js";
import { t } from "./words.js";

const SECTIONS = { projects: ["Projects", projects], tokens: ["API tokens", tokens], team: ["Team", team] };
const CREATABLE = { project: "Project", token: "API token", member: "Member" };

function content(area, name, tab) {
  if (area === "projects" && name && name !== "new") return project(name, tab);
  return SECTIONS[area]?.[1]() ?? h("h1", "text-xl font-semibold", "Page not found");
}

function navigation(area) {
  const entries = Object.entries(SECTIONS);
  if (design.nav === "collapsed") {
    return menu(iconButton("menu", "Open main menu"), entries.map(([key, [text]]) => ({ text, run: () => go(`/${key}`) })));
  }
  const look = design.nav === "sidebar" ? "flex flex-col gap-2 w-48 p-4 border bg-white" : "flex";
  return h("nav", { "aria-label": "Main", class: look }, entries.map(([key, [text]]) =>
    link(`/${key}`, { class: "px-3 py-2", "aria-current": key === area && "page" }, t(text))));
}

function draw(loading = false) {
  const [area = "projects", ...rest] = here().split("/").filter(Boolean).map(decodeURIComponent);
  const signOut = () => fetch("/logout", { method: "POST" }).then(() => location.assign("/login"));
  const header = h("header", "flex items-center gap-4 px-3 py-2 border-b bg-white",
    link("/", { class: "text-xl font-semibold" }, "Stratus"), !design.nav && navigation(area), h("div", "flex-1"),
    design.nav === "collapsed" && navigation(area),
    data.me && [
      menu(button("New"), Object.entries(CREATABLE).map(([kind, text]) => ({ text, run: () => openForm(FORMS[kind]()) }))),
      menu(button(data.me.name), [{ text: "Sign out", run: signOut }]),
    ]);
  const banner = design.announce && h("p", "px-3 py-2 bg-indigo-600 text-white", "Edge caching is now included in every plan.");
  const main = h("main", { class: "flex-1 mx-auto max-w-5xl p-6 space-y-4", "aria-busy": String(loading) },
    loading ? [1, 2, 3].map(() => h("div", "h-24 rounded-lg bg-gray-200")) : content(area, ...rest));
  document.getElementById("app").replaceChildren(h("div", "flex flex-col min-h-screen", banner, header,
    h("div", "flex flex-1", design.nav === "sidebar" && navigation(area), main)));
}

let latest = 0;
async function load() {
  const ticket = ++latest;
  const fresh = await api("GET", "workspace");
  if (ticket !== latest) return;
  Object.assign(data, fresh);
  draw();
}

function visit() {
  closeDialog();
  draw(true);
  return load();
}

addEventListener("popstate", visit);
addEventListener("stale", load);
addEventListener("redraw", () => draw());
await visit();
if (design.announce && !sessionStorage.announced) {
  dialog("What's new in Stratus", [
    h("p", {}, "Builds are faster, and edge caching is on for every project."),
    button("Got it", () => { sessionStorage.announced = "yes"; closeDialog(); }, "primary"),
  ]);
}
