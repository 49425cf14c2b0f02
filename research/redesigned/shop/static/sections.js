// What each section lists, and what can be done to its rows.
import { ask, design, toast } from "./kit.js";

export async function write(method, path, body = {}, done = () => {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) return toast((await response.json()).error, "alert");
  toast("Changes saved");
  done();
  dispatchEvent(new Event("stale"));
}

const saving = (method, path) => (values, done) => write(method, path, values, done);
const swapped = design.bug === "price_labels_swapped";
const productFields = [
  { name: "name", label: "Title" },
  { name: "sku", label: "SKU" },
  { name: "price", label: swapped ? "Compare-at price" : "Price", number: true },
  { name: "compare_at", label: swapped ? "Price" : "Compare-at price", number: true, optional: true },
  { name: "stock", label: "Stock", number: true },
];
const discountFields = [
  { name: "name", label: "Code" },
  { name: "percent", label: "Percentage", number: true },
  { name: "collection", label: "Applies to", options: ["All products", "Bags", "Home goods", "Kitchen"] },
  { name: "limit", label: "Usage limit", number: true, optional: true },
];
const shippingFields = [
  { name: "carrier", label: "Carrier", options: ["DHL Express", "DHL Parcel", "FedEx", "UPS"] },
  { name: "tracking", label: "Tracking number" },
  { name: "notify", label: "Email the customer", checkbox: true },
];
const review = { title: "Review", fields: [] };

function archive(product) {
  const proceed = () => write("PUT", `products/${product.id}/status`, { status: "Archived" }, () => {
    // There is no such counter in the card layout, so this throws before the list is refreshed.
    if (design.bug === "archive_page_error") document.querySelector("#active-count").textContent -= 1;
  });
  if (design.confirmations) ask(`Archive ${product.name}?`, "Archive", proceed);
  else proceed();
}

function remove(discount, anchor) {
  const proceed = () => write("DELETE", `discounts/${discount.id}`);
  if (design.bug === "delete_unconfirmed") proceed();
  else ask("Delete this discount code?", "Delete", proceed, anchor);
}

const statusAction = (label, glyph, path, status) =>
  ({ label, glyph, run: () => write("PUT", `${path}/status`, { status }) });

export const SECTIONS = {
  orders: {
    title: "Orders",
    statuses: ["Unfulfilled", "Fulfilled", "Cancelled"],
    columns: { name: "Order", customer: "Customer", total: "Total", payment: "Payment", status: "Status" },
    details: { item: "Item", quantity: "Quantity", carrier: "Carrier", tracking: "Tracking number", reason: "Reason", note: "Note" },
    actions: ({ status, payment, id }) => [
      status === "Unfulfilled" && { label: "Fulfill order", form: "fulfill", look: "primary", disabled: design.bug === "fulfill_disabled" },
      payment === "Pending" && { label: "Mark as paid", run: () => write("POST", `orders/${id}/pay`) },
      { label: "Edit note", form: "note" },
      status === "Unfulfilled" && { label: "Cancel order", form: "cancel", danger: true },
    ],
    forms: {
      fulfill: ({ id }) => ({
        title: "Fulfill order", submit: "Fulfill", fields: shippingFields, values: { notify: true },
        steps: design.confirmations && [{ title: "Shipping", fields: shippingFields }, review],
        save: saving("POST", `orders/${id}/fulfill`),
      }),
      cancel: ({ id }) => ({
        title: "Cancel order", submit: "Confirm cancellation", dismiss: "Keep order", danger: true,
        warning: "Any payment is refunded. This cannot be undone.", values: { restock: true },
        fields: [
          { name: "reason", label: "Reason", options: ["Customer request", "Out of stock", "Fraud", "Other"] },
          { name: "restock", label: "Restock items", checkbox: true },
        ],
        save: saving("POST", `orders/${id}/cancel`),
      }),
      note: ({ id, note }) => ({
        title: "Edit note", submit: "Save", values: { note }, save: saving("PUT", `orders/${id}/note`),
        fields: [{ name: "note", label: "Note", optional: true }],
      }),
    },
  },
  products: {
    title: "Products",
    statuses: ["Active", "Archived"],
    columns: { name: "Title", sku: "SKU", price: "Price", stock: "Stock", status: "Status" },
    details: { compare_at: "Compare-at price" },
    actions: (product) => [
      { label: "Edit", glyph: "edit", form: "edit" },
      { label: "Duplicate", glyph: "copy", run: () => write("POST", `products/${product.id}/duplicate`) },
      product.status === "Active"
        ? { label: "Archive", glyph: "inbox", run: () => archive(product) }
        : statusAction("Restore", "undo", `products/${product.id}`, "Active"),
    ],
    forms: {
      new: () => ({ title: "Add product", submit: "Create", fields: productFields, save: saving("POST", "products") }),
      edit: (product) => ({
        title: "Edit product", submit: "Save", values: product,
        fields: productFields.filter(({ name }) => !(design.inline_price && name === "price")),
        save: saving("PUT", `products/${product.id}`),
      }),
    },
  },
  discounts: {
    title: "Discounts",
    statuses: ["Active", "Inactive"],
    columns: { name: "Code", percent: "Percentage", collection: "Applies to", used: "Used", status: "Status" },
    details: { limit: "Usage limit" },
    actions: (discount) => [
      discount.status === "Active"
        ? statusAction("Deactivate", "poweroff", `discounts/${discount.id}`, "Inactive")
        : statusAction("Activate", "poweroff", `discounts/${discount.id}`, "Active"),
      { label: "Delete", glyph: "delete", danger: true, run: (anchor) => remove(discount, anchor) },
    ],
    forms: {
      new: () => ({
        title: "Create discount", submit: "Create", fields: discountFields,
        values: { collection: "All products" }, save: saving("POST", "discounts"),
        steps: design.wizard && [
          { title: "Offer", fields: discountFields.slice(0, 2) },
          { title: "Conditions", fields: discountFields.slice(2) },
          review,
        ],
      }),
    },
  },
};
