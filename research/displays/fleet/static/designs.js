// The switches behind each redesign. pool.css has their styles, under the redesign's name.
const DESIGNS = {
  fresh_copy: {
    words: {
      Vehicles: "Garage", Bookings: "Reservations", Repairs: "Workshop", Book: "Reserve",
      "Confirm booking": "Reserve now", "Log mileage": "Update odometer", Driver: "Reserved by",
      "Report fault": "Report a problem", "Close repair": "Mark as fixed", Done: "Fixed",
      Open: "Waiting", Urgency: "Priority", Total: "Price", "Next service in": "Service due in",
      "Booked {name} from {start}.": "{name} is yours from {start}. Safe travels!",
      "Cancelled the booking of {name}.": "{name} is free again.",
      "{name} is now at {odometer}.": "Thanks! We noted {odometer} for {name}.",
      "Reported a fault on {name}.": "The workshop has been told about {name}.",
      "Closed the repair for {cost}.": "Fixed, at a cost of {cost}.",
    },
  },
  continental: { locale: "de-DE", date: { day: "2-digit", month: "2-digit", year: "numeric" } },
  data_tables: { tables: true },
  calm_dashboard: {
    newestFirst: true, summaryLast: true, hidden: ["Seats"], extra: true,
    date: { weekday: "short", day: "numeric", month: "long", year: "numeric" },
  },
};
