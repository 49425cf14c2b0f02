// Handlers sit on the document, so that they also serve content that arrives later.
function delegate(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

delegate("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
delegate("click", "[data-close]", (button) => button.closest("dialog").close());
delegate("change", "[data-autosubmit]", (input) => input.form.requestSubmit());

delegate("submit", "[data-confirm]", (form, event) => {
  const dialog = document.getElementById("confirm");
  if (!dialog) {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
    return;
  }
  event.preventDefault();
  dialog.querySelector("p").textContent = form.dataset.confirm;
  dialog.querySelector("[value=yes]").textContent = form.textContent.trim();
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "yes" && form.submit();
  dialog.showModal();
});

delegate("click", "[data-step]", (button) => {
  const step = button.closest(".step");
  const forward = button.dataset.step === "next";
  const fields = (parent) => [...parent.querySelectorAll("input, select")];
  if (forward && !fields(step).every((field) => field.reportValidity())) return;
  step.hidden = true;
  (forward ? step.nextElementSibling : step.previousElementSibling).hidden = false;
  const text = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const summary = fields(button.form).flatMap((field) => [text("dt", field.labels[0].textContent), text("dd", field.value)]);
  button.form.querySelector("dl").replaceChildren(...summary);
});

delegate("input", ".editor", (editor) => {
  editor.nextElementSibling.value = editor.innerText.replaceAll("\u00a0", " ");
  editor.parentElement.querySelector(".words").textContent = editor.innerText.match(/\S+/g)?.length ?? 0;
});

for (const dialog of document.querySelectorAll("[data-remember]")) {
  dialog.addEventListener("submit", () => (document.cookie = `${dialog.dataset.remember}=seen; path=/`));
  if (!dialog.open) dialog.showModal();
}

document.querySelectorAll("[data-lazy]").forEach(async (placeholder) => {
  const response = await fetch(location.href, { headers: { "X-Frame": "main" }, cache: "no-store" });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  placeholder.replaceWith(page.querySelector("main"));
});
