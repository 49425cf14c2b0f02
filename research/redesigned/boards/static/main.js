// The frame of the app: navigation, routes and announcements.
import { form, FORMS, openForm } from "./forms.js";
import { resetView } from "./list.js";
import { membersPage, projectsPage, taskPage, tasksPage } from "./pages.js";
import { BASE, go, isAdmin, link, load, workspace } from "./store.js";
import { button, dialog, h, kit, menu, newId, row } from "./ui.js";
import { design, t } from "./words.js";

const root = document.getElementById("root");
const membersInSettings = design.nav === "settings";
const membersPath = membersInSettings ? "/settings/members" : "/members";

function settingsPage(current = "general") {
  const tab = (name) => button(name, () => go(`/settings/${name.toLowerCase()}`), {
    role: "tab", id: newId(), look: "ghost", "aria-selected": String(name.toLowerCase() === current),
  });
  const general = h("p", {}, `Northwind: ${workspace.members.length} members, ${workspace.projects.length} projects.`);
  return [
    h("h1", {}, t("Settings")),
    membersInSettings && h("div", { role: "tablist" }, tab("General"), tab("Members")),
    h("div", { role: membersInSettings && "tabpanel", class: "grid gap-4" }, current === "members" ? membersPage() : general),
  ];
}

function page() {
  const [section = "tasks", detail] = location.pathname.replace(BASE, "").split("/").filter(Boolean);
  if (detail === "new" && FORMS[section]) {
    const spec = FORMS[section]();
    return [h("h1", {}, t(spec.title)), form(spec, () => go(section === "members" ? membersPath : `/${section}`))];
  }
  const pages = { tasks: detail ? taskPage : tasksPage, projects: projectsPage, members: membersPage, settings: settingsPage };
  return pages[section]?.(detail) ?? h("h1", {}, "Page not found");
}

function draw() {
  const places = [["/tasks", "Tasks"], ["/projects", "Projects"]];
  const admin = [...membersInSettings ? [] : [["/members", "Members"]], ["/settings", "Settings"]];
  const onTop = design.nav === "top";
  const nav = h("nav", { class: onTop ? "flex gap-2" : "grid w-48 content-start gap-2 bg-muted p-3" },
    (onTop ? places : [...places, ...admin]).map(([path, label]) => link(path, label, { class: kit.ghost })));
  const signOut = () => fetch("/logout", { method: "POST" }).then(() => location.assign("/login"));
  const creatable = ["tasks", "projects", ...isAdmin() ? ["members"] : []];
  root.replaceChildren(
    h("header", { class: "flex items-center justify-between border-b p-3" },
      row(h("strong", {}, "Boards · Northwind"), onTop && nav,
        onTop && menu("Workspace", admin.map(([path, label]) => ({ label, run: () => go(path) })), { look: "ghost" })),
      row(menu("Create", creatable.map((kind) => ({ label: FORMS[kind]().title, run: () => openForm(kind) })), {}),
        menu(workspace.me.name, [{ label: "Sign out", run: signOut }], { look: "ghost" }))),
    h("div", { class: "flex" }, !onTop && nav, h("main", { class: "grid flex-1 content-start gap-4 p-6" }, page())));
}

function announce() {
  if (localStorage.announced) return;
  const seen = (close) => () => { localStorage.announced = "yes"; close(); };
  if (design.notice === "news") {
    dialog("What's new in Boards", (close) => [
      h("p", {}, "Lists load twice as fast, and you can duplicate a task from its menu."),
      row(button("Got it", seen(close), { look: "primary" })),
    ]);
  } else if (design.notice === "cookies") {
    const dismiss = seen(() => banner.remove());
    const banner = h("section", { "aria-label": "Cookie consent", class: "cookie-banner border bg-background p-6" },
      row("We use cookies to improve Boards.", button("Reject all", dismiss), button("Accept all", dismiss)));
    root.after(banner);
  }
}

addEventListener("redraw", draw);
addEventListener("popstate", () => {
  resetView();
  if (!design.slow) return draw();
  root.querySelector("main").replaceChildren(h("div", { class: "h-9 animate-pulse bg-muted", "aria-busy": "true" }));
  load();
});
root.append(h("p", { role: "status", class: "p-6" }, "Loading…"));
await load();
announce();
