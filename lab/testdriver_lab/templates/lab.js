// The lab's widgets. They are wired by data attributes, so that they also work in a shadow root.
function wire(root) {
  root.addEventListener("click", (event) => {
    const pressed = event.target.closest("[data-do]");
    if (!pressed) return;
    const form = pressed.closest("form");
    const find = (selector) => (pressed.closest("[data-scope]") || root).querySelector(selector);
    const { do: action, what, value } = pressed.dataset;
    if (action === "toggle") {
      find(what).hidden = !find(what).hidden;
      if (pressed.hasAttribute("aria-expanded")) pressed.ariaExpanded = String(!find(what).hidden);
    } else if (action === "swap") {
      for (const part of (form || root).querySelectorAll(what)) part.hidden = part.dataset.part !== value;
      for (const tab of root.querySelectorAll("[role=tab]")) if (!form) tab.ariaSelected = String(tab === pressed);
    } else if (action === "choose") {
      find("input[type=hidden]").value = value;
      const shown = find("[data-shows]");
      if (shown) shown["value" in shown && shown.localName === "input" ? "value" : "textContent"] = pressed.textContent;
      if (shown?.hasAttribute("aria-expanded")) shown.ariaExpanded = "false";
      if (find(".popup")) find(".popup").hidden = true;
      for (const one of pressed.parentNode.querySelectorAll("[aria-pressed]")) one.ariaPressed = String(one === pressed);
    } else if (action === "open") {
      root.querySelector(what).showModal();
    } else if (action === "close") {
      pressed.closest("dialog").close();
    } else if (action === "submit") {
      form.requestSubmit();
    }
  });
  root.addEventListener("input", (event) => {
    const names = event.target.dataset.suggests;
    if (!names) return;
    const scope = event.target.closest("[data-scope]");
    const list = scope.querySelector(".popup");
    scope.querySelector("input[type=hidden]").value = "";
    clearTimeout(list.timer);
    list.timer = setTimeout(() => {
      const found = names.split(" ").filter((name) => name.startsWith(event.target.value)).reverse();
      list.innerHTML = found.map((n) => `<div class="choice" data-do="choose" data-value="${n}">${n}</div>`).join("");
      list.hidden = !found.length;
    }, 200);
  });
  root.addEventListener("submit", async (event) => {
    const form = event.target;
    const asks = form.dataset.asks;
    if (form.dataset.dead !== undefined || (asks && !confirm(asks))) return event.preventDefault();
    if (form.dataset.dialog && !form.confirmed) {
      event.preventDefault();
      const dialog = root.querySelector("#confirmation");
      dialog.querySelector("[value=yes]").onclick = () => {
        form.confirmed = true;
        dialog.close();
        form.requestSubmit();
      };
      return dialog.showModal();
    }
    const panel = form.closest("[data-panel]");
    if (!panel || form.method !== "post") return;
    event.preventDefault();
    const action = event.submitter?.getAttribute("formaction") || form.action;
    await fetch(action, { method: "POST", body: new FormData(form), redirect: "manual" });
    draw(panel);
  });
}

async function draw(panel) {
  panel.innerHTML = await (await fetch(panel.dataset.panel)).text();
}

wire(document);
