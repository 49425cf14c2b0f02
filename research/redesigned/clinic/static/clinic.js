// Attributes drive the page: data-get swaps a fragment in, data-go also changes the address,
// and data-post writes and then refreshes the list.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

// Delegated, since fragments replace the elements.
function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handler(element, event);
  });
}

async function load(url, target) {
  target.classList.add("loading");
  const response = await fetch(url, { headers: { "X-Fragment": "1" } });
  target.innerHTML = response.ok ? await response.text() : `<span class="error">Server error (${response.status})</span>`;
  target.classList.remove("loading");
}

function go(url) {
  history.pushState(null, "", url);
  return load(url, $("#content"));
}

async function post(url, body, errors = $("#flash")) {
  document.body.classList.add("busy");
  const response = await fetch(url, { method: "POST", body });
  const { message, list } = await response.json().catch(() => ({ message: "Something went wrong." }));
  document.body.classList.remove("busy");
  if (!response.ok) return void (errors.textContent = message);
  // Throws where the list is no longer a table.
  if ("dimsGrid" in document.body.dataset && url.endsWith("/checkin")) $("table.grid").classList.add("loading");
  $("#panel").replaceChildren();
  $("#flash").textContent = message;
  load("/counters", $("#counters"));
  await (location.pathname === list ? load(location.href, $("#content")) : go(list));
}

async function confirmed({ confirm: text, yes, no }) {
  if (!text) return true;
  if (document.body.dataset.confirmWith === "native") return confirm(text);
  const dialog = $("#question");
  $("p", dialog).textContent = text;
  $("[value=yes]", dialog).textContent = yes;
  $("[value=no]", dialog).textContent = no;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

on("click", "body", (_, event) => {
  const toggled = event.target.closest("[data-toggle]")?.dataset.toggle;
  for (const menu of $$(".menu[id]")) if (`#${menu.id}` !== toggled) menu.hidden = true;
  if (toggled) $(toggled).hidden = !$(toggled).hidden;
});
on("click", "[data-get]", async ({ dataset }) => {
  const target = $(dataset.target ?? "#panel");
  await load(dataset.get, target);
  target.scrollIntoView({ block: "nearest" });
});
on("click", "[data-go]", ({ dataset }) => go(dataset.go));
on("click", "[data-post]:not(option)", async ({ dataset }) => (await confirmed(dataset)) && post(dataset.post));
on("click", "[data-close]", (button) => (button.closest("#panel") ? $("#panel").replaceChildren() : go(button.dataset.close)));
on("click", "[data-dismiss]", (button) => {
  document.cookie = "seen=1; path=/";
  button.closest(".notice").remove();
});
on("change", "[data-autosave]", async (select) => {
  const { dataset } = select.selectedOptions[0];
  if (!dataset.post || !(await confirmed(dataset))) return void (select.selectedIndex = 0);
  post(dataset.post, new URLSearchParams(select.name ? { [select.name]: select.value } : {}));
});
on("submit", "[data-search]", (form, event) => {
  event.preventDefault();
  go(`${form.action}?${new URLSearchParams(new FormData(form))}`);
});
addEventListener("popstate", () => location.reload());
load("/counters", $("#counters"));
