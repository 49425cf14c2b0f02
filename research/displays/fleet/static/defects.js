// Each defect spoils a copy of a view that is about to be drawn, or adds a faulty style.
const rowsOf = (title, change) => ({ page: (view) => view.title === title && view.rows.forEach(change) });
const pageOf = (title, change) => ({ page: (view) => view.title === title && change(view) });
const dialogOf = (start, change) => ({ dialog: (view) => view.title.startsWith(start) && change(view) });
const toastOf = (start, change) => ({ toast: (view) => view.text.startsWith(start) && change(view) });

let cachedBookings;
const DEFECTS = {
  review_total_in_cents: dialogOf("Check", (view) => { view.row.total *= 100; }),
  end_a_day_late: rowsOf("Bookings", (row) => { row.end = addDays(row.start, row.days); }),
  day_and_month_swapped: dialogOf("Cancel", (view) => {
    const [year, month, date] = view.row.start.split("-");
    if (date <= 12) view.row.start = `${year}-${date}-${month}`;
  }),
  cancelled_booking_stays: pageOf("Bookings", (view) => {
    if (cachedBookings?.length > view.rows.length) view.rows = cachedBookings;
    cachedBookings = view.rows;
  }),
  cancel_names_first_booking: dialogOf("Cancel", (view) => { view.row = bookingView(pool.bookings[0]); }),
  driver_undefined: rowsOf("Bookings", (row) => { row.driver = row.driver.fullName; }),
  purpose_cut_short: rowsOf("Bookings", (row) => { row.purpose = row.purpose.slice(0, 24); }),
  empty_message_over_list: pageOf("Bookings", (view) => { view.summary = "There are no bookings yet."; }),
  spent_is_nan: pageOf("Repairs", (view) => { view.cost = sum(view.rows, "price"); }),
  urgency_one_lower: rowsOf("Repairs", (row) => { row.urgency = row.urgency === "High" ? "Medium" : "Low"; }),
  cents_dropped: rowsOf("Repairs", (row) => { row.cost -= row.cost % 100; }),
  reporter_is_viewer: rowsOf("Repairs", (row) => { row.by = BOOT.staff[BOOT.user]; }),
  closed_repair_offers_closing: rowsOf("Repairs", (row) => { row.actions = ["Close repair"]; }),
  translation_keys: pageOf("Repairs", (view) => {
    Object.assign(view.columns, { urgency: "repairs.urgency_label", by: "repairs.reporter_label" });
  }),
  service_distance_in_miles: rowsOf("Vehicles", (row) => { row.left = Math.round(row.left / 1.609); }),
  fixed_faults_counted: rowsOf("Vehicles", (row) => {
    row.faults = pool.repairs.filter((one) => one.vehicle === row.id).length;
  }),
  toast_names_next_vehicle: toastOf("Reported", (view) => { view.row = pool.vehicles[view.row.id % pool.vehicles.length]; }),
  false_error_beside_success: toastOf("Cancelled", () => toast("Something went wrong. Try again.", {}, "error")),
  toast_text_invisible: { style: ".toast.success { background: #fff; }" },
  odometer_clipped: { style: ".odometer { max-width: 4ch; overflow: hidden; white-space: nowrap; } td.odometer { padding-right: 0; clip-path: inset(0 calc(100% - 5ch) 0 0); }" },
};

const defect = DEFECTS[BOOT.defect] ?? {};
if (defect.style) document.head.append(Object.assign(document.createElement("style"), { textContent: defect.style }));

function spoiled(kind, view) {
  const copy = structuredClone(view);
  defect[kind]?.(copy);
  return copy;
}
