// Forms: submitting by fetch, steps and tabs, the review, and the typeahead.
function showReview(form, shown) {
  $(".review", form).hidden = !shown;
  $(".fields", form).hidden = shown;
  const lines = $$(".field", form).flatMap((field) => {
    const input = $("input, select", field);
    const value = input.type === "checkbox" ? (input.checked ? "Yes" : "No") : input.value;
    return [["dt", $("label", field).textContent], ["dd", value]];
  });
  $("dl", form).replaceChildren(...lines.map(([tag, textContent]) => Object.assign(document.createElement(tag), { textContent })));
}

on("submit", "[data-remote]", (form, event) => {
  event.preventDefault();
  if ($(".review", form)?.hidden) showReview(form, true);
  else post(form.action, new URLSearchParams(new FormData(form)), $(".error", form));
});
on("click", "[data-amend]", (button) => showReview(button.form, false));
on("click", "[data-step]", (control) => {
  const form = control.closest("form");
  const inputs = "validate" in control.dataset ? $$("input, select", control.closest(".step")) : [];
  if (!inputs.every((input) => input.reportValidity())) return;
  $$(".step", form).forEach((step, at) => (step.hidden = at !== Number(control.dataset.step)));
  for (const tab of $$(".tabs span", form)) tab.classList.toggle("current", tab === control);
});
on("input", "[data-typeahead]", (input) => {
  const options = $$("[data-suggestion]", input.parentNode);
  const typed = input.value.trim().toLowerCase();
  for (const option of options) option.hidden = !option.textContent.toLowerCase().includes(typed);
  $(".menu", input.parentNode).hidden = options.every((option) => option.hidden);
  input.nextElementSibling.value = "";
  input.setCustomValidity("Choose a patient from the suggestions.");
});
on("click", "[data-suggestion]", (option) => {
  for (const input of $$("input", option.closest(".dropdown"))) {
    input.value = option.textContent;
    input.setCustomValidity("");
  }
  option.parentNode.hidden = true;
});
