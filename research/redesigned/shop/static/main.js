// The frame around the pages, and the router.
import { button, closeFloating, design, h, menuButton, overlay, polaris } from "./kit.js";
import { address, detailPage, formPage, go, homePage, link, listPage } from "./pages.js";
import { SECTIONS } from "./sections.js";
import { t } from "./words.js";

const main = h("main.layout-content");
let latestRender = 0;

async function render() {
  const turn = ++latestRender;
  const [section, ...rest] = location.pathname.replace(/^\/admin\/\w+/, "").split("/").filter(Boolean);
  if (section && !SECTIONS[section]) return go("/");
  // Bookmarks from before the change of routes still work.
  history.replaceState(null, "", address(section, ...rest));
  closeFloating();
  main.replaceChildren(h("div.skeleton", { "aria-busy": "true" }));
  const response = await fetch(`/api/${section ?? "orders"}`);
  if (response.status === 401) return location.assign("/login");
  const rows = await response.json();
  if (turn !== latestRender) return;
  const row = rows.find((each) => `${each.id}` === rest[0]);
  const formName = row ? rest[1] : rest[0] === "new" && "new";
  let page;
  if (!section) page = homePage(rows);
  else if (SECTIONS[section].forms[formName]) page = formPage(section, formName, row);
  else page = row ? detailPage(section, row) : listPage(section, rows);
  main.replaceChildren(...page);
}

function navigation() {
  const title = (section) => SECTIONS[section]?.title ?? "Home";
  const item = (section) => h("li.menu-item", { role: !polaris && "menuitem" }, link(address(section), t(title(section))));
  const group = (label, ...sections) =>
    menuButton(label, sections.map((each) => ({ label: title(each), run: () => go(address(each)) })), { look: "link" });
  if (design.top_nav) return h("nav.space", {}, link("/", "Home"), group("Sales", "orders", "discounts"), group("Inventory", "products"));
  return h(`${polaris ? "nav" : "aside"}.layout-sider`, {},
    h("ul.menu", { role: !polaris && "menu" }, [null, ...Object.keys(SECTIONS)].map(item)));
}

function tour(index = 0) {
  const tips = ["Search any list as you type.", "Open a row to see all of its details."];
  const finish = () => close();
  const buttons = index < tips.length - 1
    ? [button("Skip tour", finish), button("Next", () => (close(), tour(index + 1)), { look: "primary" })]
    : button("Got it", finish, { look: "primary" });
  const close = overlay("What's new in your admin", [h("p", {}, tips[index]), h("footer.space", {}, buttons)]);
  // The tour returns on each visit until someone has clicked in it.
  document.querySelector("[role=dialog]").addEventListener("click", () => (localStorage.toured = "yes"));
}

document.querySelector("#root").append(
  h("header.layout-header", {}, h("b", {}, "Fern & Flint"), design.top_nav && navigation(),
    h("form.space", { method: "post", action: "/logout" }, window.BOOT.user, button("Sign out", null, { type: "submit" }))),
  h("div.layout", {}, !design.top_nav && navigation(), main),
);
if (design.bug === "save_covered") document.body.append(h("div", { class: "support" }, "Need help? Write to support@fernandflint.example"));
if (design.tour && !localStorage.toured) tour();
addEventListener("popstate", render);
addEventListener("stale", render);
render();
