// Listeners sit on the document, because dialogs and lazy lists bring their markup later.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const LAZY_DELAY_MS = 1200;

function listen(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

async function fetchPage(address) {
  const response = await fetch(address);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function expand(opener, open) {
  opener.setAttribute("aria-expanded", open);
  opener.nextElementSibling.hidden = !open;
}

listen("click", "html", (_, { target }) => {
  for (const opener of $$("[aria-expanded=true]")) if (opener !== target) expand(opener, false);
});
listen("click", "[data-menu]", (opener) => expand(opener, opener.nextElementSibling.hidden));

function suggest(box, typed) {
  expand(box, true);
  for (const option of box.nextElementSibling.children) {
    option.hidden = !option.textContent.toLowerCase().includes(typed.toLowerCase());
  }
}
listen("click", "[role=combobox]", (box) => suggest(box, ""));
listen("input", "[role=combobox]", (box) => suggest(box, box.value));
listen("click", "[role=option]", (option) => {
  option.parentElement.previousElementSibling.value = option.textContent;
});

listen("submit", "[data-confirm]", (form, event) => {
  const dialog = $("#confirm");
  if (!dialog) return confirm(form.dataset.confirm) || event.preventDefault();
  event.preventDefault();
  $("h2", dialog).textContent = form.dataset.confirm;
  $("p", dialog).textContent = form.dataset.subject;
  $("[value=yes]", dialog).onclick = () => form.submit();
  dialog.showModal();
});

listen("click", "[data-sheet]", async (link, event) => {
  const sheet = $("#sheet");
  if (!sheet) return;
  event.preventDefault();
  const page = await fetchPage(link.href);
  $("h1", page).id = "sheet-title";
  sheet.replaceChildren($("h1", page), $("main form", page));
  sheet.showModal();
});
listen("click", "#sheet [data-cancel]", (_, event) => {
  event.preventDefault();
  $("#sheet").close();
});

listen("click", "[data-step]", (button) => {
  const section = button.closest("section");
  const forward = button.dataset.step === "1";
  if (forward && !$$("input, select", section).every((input) => input.reportValidity())) return;
  const next = forward ? section.nextElementSibling : section.previousElementSibling;
  section.hidden = true;
  next.hidden = false;
  if (next.nextElementSibling) return;
  $("#summary").textContent = [...new FormData(button.form).values()].slice(0, 4).join(" · ");
});
// Enter must not skip the steps that are still to come.
listen("keydown", "[data-wizard] input", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("[data-step='1']", input.closest("section")).click();
});

listen("change", "[form=bulk]", () => ($("#bulk button").disabled = !$("[form=bulk]:checked")));

listen("click", "[data-remember]", (button) => {
  document.cookie = `${button.dataset.remember}=1; path=/`;
  button.closest("aside")?.remove();
});
$("#tour")?.showModal();

if ($("[data-lazy]")) {
  setTimeout(async () => $("#rows").replaceWith($("#rows", await fetchPage("?rows"))), LAZY_DELAY_MS);
}
