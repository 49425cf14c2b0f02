const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

// Delegated, since lists and forms may arrive after the page.
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target, event);
  });
}

window.addEventListener("error", () => (byId("crash").hidden = false));

on("click", "html", (_, event) => {
  for (const toggle of all("[data-toggle]")) {
    const open = toggle.contains(event.target) && toggle.nextElementSibling.hidden;
    toggle.nextElementSibling.hidden = !open;
    toggle.ariaExpanded = open;
  }
});

on("click", "[role=option]", (option) => {
  const box = option.closest(".dropdown");
  box.querySelector("input").value = box.firstElementChild.textContent = option.textContent;
});

on("change", "[data-submit]", (input) => input.form.requestSubmit());

on("input", "[data-hint]", (input) => {
  byId(input.dataset.hint).textContent = `${Math.floor(input.value / 60)} h ${input.value % 60} min`;
});

on("click", "[data-sheet]", async (link, event) => {
  const sheet = byId("sheet");
  if (!sheet) return;
  event.preventDefault();
  const html = await (await fetch(link.href)).text();
  sheet.replaceChildren(new DOMParser().parseFromString(html, "text/html").querySelector(".editor"));
  sheet.showModal();
});

on("submit", "[data-confirm]", (form, event) => {
  const dialog = byId("confirm");
  if (!dialog) return confirm(form.dataset.confirm) || event.preventDefault();
  event.preventDefault();
  byId("question").textContent = form.dataset.confirm;
  dialog.querySelector("[value=yes]").textContent = form.dataset.verb;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "yes" && form.submit();
  dialog.showModal();
});

function showPane(form, index) {
  all("[data-pane]", form).forEach((pane, at) => (pane.hidden = at !== index));
}

on("click", "[data-tab]", (tab) => {
  for (const each of all("[data-tab]", tab.form)) each.ariaSelected = each === tab;
  showPane(tab.form, Number(tab.dataset.tab));
});

on("click", "[data-move]", ({ form, dataset }) => {
  const counter = form.querySelector("[data-step]");
  const step = Number(counter.textContent) + Number(dataset.move);
  const inputs = all("[data-pane]:not([hidden]) [name]", form);
  if (dataset.move > 0 && !inputs.every((input) => input.reportValidity())) return;
  const last = step === Number(form.dataset.steps);
  counter.textContent = step;
  showPane(form, step - 1);
  form.querySelector("[data-move='-1']").hidden = step === 1;
  form.querySelector("[data-move='1']").hidden = last;
  form.querySelector("[data-finish]").hidden = !last;
  const lines = all("[data-label]", form).map(({ dataset: { label, name } }) => {
    const textContent = `${label}: ${new FormData(form).get(name) || "–"}`;
    return Object.assign(document.createElement("li"), { textContent });
  });
  form.querySelector("[data-summary]")?.replaceChildren(...lines);
});

// Enter in a field moves on a step, where it would otherwise submit a half-filled form.
on("keydown", "[data-pane] input", ({ form }, event) => {
  const next = form.querySelector("[data-move='1']:not([hidden])");
  if (event.key !== "Enter" || !next) return;
  event.preventDefault();
  next.click();
});

for (const dialog of all("[data-once]")) {
  dialog.addEventListener("submit", () => (document.cookie = `${dialog.dataset.once}=1; path=/`));
  dialog.showModal();
}

all("[data-load]").forEach(async (slot) => {
  const response = await fetch(slot.dataset.load);
  slot.innerHTML = response.ok ? await response.text() : `Could not load this (${response.status}).`;
  slot.className = response.ok ? "" : "alert alert-danger";
  slot.ariaBusy = false;
});
