// The frame around the pages, and the router.
import { MOVED, go, url } from "./client.js";
import { approvals, employees, equipment, manages, timeOff } from "./pages.js";
import { bug, button, dialog, fill, footer, h, iconButton, kit } from "./ui.js";
import { t } from "./words.js";

const SECTIONS = {
  "time-off": { label: "Time off", about: "Your days off", page: timeOff },
  ...(manages && { approvals: { label: "Approvals", about: "Requests that wait for you", page: approvals } }),
  employees: { label: "Employees", about: "The company directory", page: employees },
  ...(manages && { equipment: { label: "Equipment", about: "Laptops and phones", page: equipment } }),
};

async function home() {
  const tiles = Object.entries(SECTIONS).map(([section, { label, about }]) =>
    h("a", { class: kit("card"), href: url(section) }, h("h3", {}, t(label)), h("p", {}, t(about))));
  return [h("h1", {}, `${t("Welcome")}, ${me.name}`), h("div", { class: "grid" }, tiles)];
}

function links() {
  const link = (section) => SECTIONS[section] && h("a", {
    href: url(section), onclick: section === "equipment" && bug("equipment_link_dead") ? () => false : null,
  }, t(SECTIONS[section].label));
  if (design.nav !== "grouped") return Object.keys(SECTIONS).map(link);
  return [link("time-off"), h("details", {}, h("summary", {}, "Company"), link("employees"), link("equipment"))];
}

const main = h("main", {});
const nav = h("nav", { class: design.kit === "bootstrap" ? "navbar" : "mdc-drawer" }, h("a", { href: "/" }, t("Home")), links());
const burger = iconButton("☰", "Menu", () => showNav(nav.hidden));

function showNav(shown) {
  nav.hidden = !shown;
  burger.setAttribute("aria-expanded", shown);
}

let latestVisit = 0;
async function render() {
  const visit = ++latestVisit, [first, ...rest] = location.pathname.slice(1).split("/");
  const section = Object.keys(SECTIONS).find((each) => first === each || (design.renamed && first === MOVED[each]));
  if (section) history.replaceState(null, "", url(section, ...rest) + location.search);
  if (design.nav === "burger") showNav(false);
  fill(main);
  const content = await (SECTIONS[section]?.page ?? home)(...rest).catch((problem) => h("p", { class: "error" }, problem.message));
  // A slow answer must not replace a page that was opened after it.
  if (visit === latestVisit) fill(main, content);
}

function announce() {
  const dismiss = (key, close) => () => { localStorage.setItem(key, "seen"); close(); };
  if (design.cookies && !localStorage.getItem("cookies")) {
    const choose = dismiss("cookies", () => banner.remove());
    const banner = h("section", { class: "cookies", "aria-label": "Cookies" },
      "We use cookies to improve Crewbook.", button("Only necessary", choose), button("Accept all", choose));
    document.getElementById("app").append(banner);
  }
  if (design.tour && !localStorage.getItem("tour")) {
    dialog("What's new in Crewbook", (close) => [h("p", {}, "Balances now update as soon as leave is approved."), footer(button("Got it", dismiss("tour", close)))]);
  }
}

fill(document.getElementById("app"),
  h("header", {}, design.nav === "burger" && burger, h("strong", {}, "Crewbook"), me.name,
    h("form", { method: "post", action: "/logout" }, button("Sign out", null, { type: "submit" }))),
  h("div", { class: "layout" }, nav, main));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", render);
addEventListener("refresh", render);
render();
announce();
