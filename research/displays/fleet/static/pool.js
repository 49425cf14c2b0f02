// The API's data becomes plain views (of a page, a dialog or a toast), and views become HTML.
const design = DESIGNS[BOOT.redesign] ?? {};
const $ = (selector) => document.querySelector(selector);
const word = (text) => design.words?.[text] ?? text;
const safe = (text) => String(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const each = (items, draw) => items.map(draw).join("");
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const addDays = (iso, days) => new Date(Date.parse(iso) + days * 864e5).toISOString().slice(0, 10);

const locale = design.locale ?? "en-GB";
const dates = design.date ?? { day: "numeric", month: "short", year: "numeric" };
const day = (iso) => new Date(iso).toLocaleDateString(locale, { ...dates, timeZone: "UTC" });
const money = (cents) => (cents / 100).toLocaleString(locale, { style: "currency", currency: "EUR" });
const km = (distance) => `${distance.toLocaleString(locale)} km`;
const FORMATS = { start: day, end: day, rate: money, total: money, cost: money, odometer: km, left: km };
const shown = (row, key) => (FORMATS[key] ?? String)(row[key]);
const fill = (text, row) => word(text).replace(/{(\w+)}/g, (_, key) => shown(row, key));

let pool;
const vehicle = (id) => pool.vehicles.find((one) => one.id === id);
const bookingView = (row) => ({
  ...row, name: vehicle(row.vehicle).name, driver: BOOT.staff[row.driver],
  end: addDays(row.start, row.days - 1), total: row.days * vehicle(row.vehicle).rate,
});

const PAGES = {
  "/": () => {
    const rows = pool.vehicles.map((row) => ({
      ...row, left: row.service_at - row.odometer, actions: ["Book", "Log mileage", "Report fault"],
      faults: pool.repairs.filter((one) => one.vehicle === row.id && one.status === "Open").length,
    }));
    return {
      title: "Vehicles", rows, summary: "{count} vehicles in the pool", count: rows.length,
      columns: { name: "Vehicle", plate: "Plate", seats: "Seats", rate: "Per day", odometer: "Odometer", left: "Next service in", faults: "Open faults" },
    };
  },
  "/bookings": () => {
    const rows = pool.bookings.map((row) => ({ ...bookingView(row), actions: ["Cancel"] }));
    rows.sort((a, b) => a.start.localeCompare(b.start));
    return {
      title: "Bookings", rows, summary: "{count} bookings, {total} in all", count: rows.length, total: sum(rows, "total"),
      columns: { purpose: "Purpose", name: "Vehicle", driver: "Driver", start: "From", end: "Until", total: "Total", ...(design.extra && { days: "Days" }) },
    };
  },
  "/repairs": () => {
    const rows = pool.repairs.map((row) => ({
      ...row, name: vehicle(row.vehicle).name, by: BOOT.staff[row.by],
      actions: row.status === "Open" ? ["Close repair"] : [],
    }));
    return {
      title: "Repairs", rows, summary: "{count} open, {cost} spent",
      count: rows.filter((row) => row.status === "Open").length, cost: sum(rows, "cost"),
      columns: { fault: "Fault", name: "Vehicle", urgency: "Urgency", by: "Reported by", status: "Status", cost: "Cost" },
    };
  },
};

const value = (row, key) =>
  key === "status" || key === "urgency"
    ? `<span class="badge ${safe(row[key])}">${safe(word(row[key]))}</span>`
    : safe(shown(row, key));
const facts = (row, columns) => `<dl>${each(columns, ([key, label]) =>
  `<div><dt>${word(label)}</dt><dd class="${key}">${value(row, key)}</dd></div>`)}</dl>`;
const buttons = (row) => each(row.actions, (action) =>
  `<button data-action="${action}" data-id="${row.id}">${word(action)}</button> `);

function render() {
  const view = spoiled("page", PAGES[location.pathname]());
  const rows = design.newestFirst ? view.rows.toReversed() : view.rows;
  const columns = Object.entries(view.columns).filter(([, label]) => !design.hidden?.includes(label));
  const summary = `<p class="summary">${safe(fill(view.summary, view))}</p>`;
  const body = design.tables
    ? `<table><thead><tr>${each(columns, ([, label]) => `<th>${word(label)}</th>`)}<th>Actions</th></tr></thead>
       <tbody>${each(rows, (row) => `<tr>${each(columns, ([key]) =>
         `<td class="${key}">${value(row, key)}</td>`)}<td>${buttons(row)}</td></tr>`)}</tbody></table>`
    : `<ul class="${location.pathname === "/" ? "cards" : "list"}">${each(rows, (row) =>
        `<li><h2 class="${columns[0][0]}">${value(row, columns[0][0])}</h2>${facts(row, columns.slice(1))}${buttons(row)}</li>`)}</ul>`;
  $("main").innerHTML = `<h1>${word(view.title)}</h1>${design.summaryLast ? body + summary : summary + body}`;
  $("#user").textContent = BOOT.staff[BOOT.user];
  $("nav").innerHTML = each([["/", "Vehicles"], ["/bookings", "Bookings"], ["/repairs", "Repairs"]],
    ([path, name]) => `<a href="${path}" ${path === location.pathname ? 'aria-current="page"' : ""}>${word(name)}</a>`);
}

function toast(text, row, tone = "success") {
  const view = spoiled("toast", { text, row, tone });
  const note = Object.assign(document.createElement("p"), { role: "status", className: `toast ${view.tone}` });
  note.textContent = fill(view.text, view.row);
  $("#toasts").append(note);
  setTimeout(() => note.remove(), 5000);
}

// Resolves with the form's values once it is submitted, and never if it is dismissed.
function ask(question) {
  const view = spoiled("dialog", question);
  const control = ([name, label, kind]) => `<p><label for="${name}">${word(label)}</label> ${Array.isArray(kind)
    ? `<select id="${name}" name="${name}">${each(kind, (option) => `<option>${option}</option>`)}</select>`
    : `<input id="${name}" name="${name}" ${kind} required>`}</p>`;
  const dialog = $("dialog");
  dialog.innerHTML = `<form><h2 id="dialog-title">${safe(fill(view.title, view.row))}</h2>
    ${view.text ? `<p>${safe(fill(view.text, view.row))}</p>` : ""}
    ${view.columns ? facts(view.row, Object.entries(view.columns)) : ""}${each(view.fields ?? [], control)}
    <button>${word(view.submit)}</button> <button type="button" onclick="this.closest('dialog').close()">Back</button></form>`;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.firstChild.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      resolve(Object.fromEntries(new FormData(event.target)));
    };
  });
}

async function api(method, path, body) {
  const reply = await fetch(`/api/${path}`, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  if (reply.ok) return reply.json();
  toast("Something went wrong. Try again.", {}, "error");
  throw new Error(`${method} ${path}: ${reply.status}`);
}

async function go(path) {
  pool = await api("GET", "pool");
  if (path !== location.pathname) history.pushState(null, "", path);
  render();
}

const ACTIONS = {
  async Book(id) {
    const form = await ask({
      title: "Book {name}", row: vehicle(id), submit: "Continue",
      fields: [["start", "Start date", 'type="date"'], ["days", "Days", 'type="number" min="1"'], ["purpose", "Purpose", ""]],
    });
    const booking = { ...form, vehicle: id, days: Number(form.days) };
    const row = bookingView({ ...booking, driver: BOOT.user });
    await ask({
      title: "Check your booking", row, submit: "Confirm booking",
      columns: { name: "Vehicle", start: "From", end: "Until", purpose: "Purpose", total: "Total" },
    });
    await api("POST", "bookings", booking);
    await go("/bookings");
    toast("Booked {name} from {start}.", row);
  },
  async Cancel(id) {
    const row = bookingView(pool.bookings.find((one) => one.id === id));
    await ask({ title: "Cancel this booking?", text: "{purpose}: {name} from {start} will be released.", row, submit: "Yes, cancel it" });
    await api("DELETE", `bookings/${id}`);
    await go("/bookings");
    toast("Cancelled the booking of {name}.", row);
  },
  async "Log mileage"(id) {
    const row = vehicle(id);
    const form = await ask({
      title: "Mileage of {name}", text: "The last reading was {odometer}.", row, submit: "Save",
      fields: [["odometer", "Odometer", `type="number" min="${row.odometer}"`]],
    });
    await api("PUT", `vehicles/${id}/odometer`, { odometer: Number(form.odometer) });
    await go("/");
    toast("{name} is now at {odometer}.", vehicle(id));
  },
  async "Report fault"(id) {
    const form = await ask({
      title: "Fault on {name}", row: vehicle(id), submit: "Send report",
      fields: [["fault", "Fault", ""], ["urgency", "Urgency", ["Low", "Medium", "High"]]],
    });
    await api("POST", "repairs", { ...form, vehicle: id });
    await go("/repairs");
    toast("Reported a fault on {name}.", vehicle(id));
  },
  async "Close repair"(id) {
    const form = await ask({
      title: "Close the repair: {fault}", row: pool.repairs.find((one) => one.id === id), submit: "Save",
      fields: [["cost", "Cost", 'type="number" min="0" step="0.01"']],
    });
    const repair = await api("POST", `repairs/${id}/close`, { cost: Math.round(form.cost * 100) });
    await go("/repairs");
    toast("Closed the repair for {cost}.", repair);
  },
};

document.addEventListener("click", (event) => {
  const { action, id } = event.target.dataset;
  if (action) ACTIONS[action](Number(id));
  if (event.target.matches("nav a")) {
    event.preventDefault();
    go(event.target.pathname);
  }
});
addEventListener("popstate", render);

const TIPS = ["Leave the tank at least half full.", "The fuel card is in the glovebox.", "Keys go back in the blue locker.", "Plug electric cars in after each trip."];
const depots = ["North yard", "Canal Street", "Airport"].sort(() => Math.random() - 0.5);
$("aside").innerHTML = `<p>Tip: ${TIPS[Math.floor(Math.random() * TIPS.length)]}</p>
  <h2>Free chargers</h2><ul>${each(depots, (depot) => `<li>${depot}: ${1 + Math.floor(Math.random() * 6)}</li>`)}</ul>
  <p>Checked ${2 + Math.floor(Math.random() * 9)} minutes ago</p>`;
const tick = () => { $("#clock").textContent = `${day(new Date())} ${new Date().toLocaleTimeString(locale)}`; };
tick();
setInterval(tick, 1000);
go(location.pathname);
