"""The shop's staff and its initial products, orders and discount codes."""

from typing import Any

Row = dict[str, Any]

STAFF = {"maya": "Maya Lindqvist", "omar": "Omar Haddad", "priya": "Priya Nair"}
PASSWORD = "fern-and-flint"

PRODUCTS = [
    ("Canvas Tote", "BAG-010", "24.00", "", 58, "Active"),
    ("Canvas Tote XL", "BAG-011", "32.00", "", 21, "Active"),
    ("Cedar Candle", "HOM-204", "18.00", "22.00", 7, "Active"),
    ("Cedar Candle Refill", "HOM-205", "11.00", "", 40, "Active"),
    ("Enamel Mug", "KIT-101", "14.00", "", 96, "Active"),
    ("Linen Apron", "KIT-130", "42.00", "55.00", 17, "Active"),
    ("Linen Apron Kids", "KIT-131", "28.00", "", 12, "Active"),
    ("Oak Serving Board", "KIT-160", "49.00", "", 0, "Archived"),
    ("Wool Throw", "HOM-310", "89.00", "110.00", 9, "Active"),
]
ORDERS = [
    (1048, "Hannah Weber", "Enamel Mug", 4, "56.00", "Paid", "Unfulfilled"),
    (1047, "Luis Ortega", "Wool Throw", 1, "89.00", "Pending", "Unfulfilled"),
    (1046, "Hanna Webb", "Canvas Tote", 2, "48.00", "Paid", "Fulfilled"),
    (1045, "Chloe Martin", "Linen Apron", 1, "42.00", "Paid", "Unfulfilled"),
    (1044, "Sam Okafor", "Cedar Candle", 3, "54.00", "Refunded", "Cancelled"),
    (1043, "Chloe Martin", "Linen Apron Kids", 2, "56.00", "Paid", "Unfulfilled"),
    (1042, "Yuki Tanaka", "Canvas Tote XL", 1, "32.00", "Paid", "Unfulfilled"),
    (1041, "Ines Duarte", "Enamel Mug", 2, "28.00", "Paid", "Fulfilled"),
]
DISCOUNTS = [
    ("WELCOME10", 10, "All products", 1000, 412, "Active"),
    ("KITCHEN15", 15, "Kitchen", 300, 88, "Active"),
    ("SUMMER25", 25, "All products", 500, 131, "Active"),
    ("TOTE5", 5, "Bags", 100, 19, "Active"),
    ("STAFF30", 30, "All products", 50, 12, "Active"),
    ("SUMMER20", 20, "All products", 500, 500, "Inactive"),
    ("COSY12", 12, "Home goods", 200, 64, "Inactive"),
]


def numbered(columns: str, rows: list[Any]) -> list[Row]:
    return [
        {"id": number, **dict(zip(columns.split(), row, strict=True))}
        for number, row in enumerate(rows, 1)
    ]


def seed() -> dict[str, list[Row]]:
    blank = {"carrier": "", "tracking": "", "reason": "", "note": ""}
    orders = [
        {"id": number, "name": f"#{number}", "customer": customer, "item": item}
        | {"quantity": quantity, "total": total, "payment": payment, "status": status, **blank}
        for number, customer, item, quantity, total, payment, status in ORDERS
    ]
    return {
        "products": numbered("name sku price compare_at stock status", PRODUCTS),
        "orders": orders,
        "discounts": numbered("name percent collection limit used status", DISCOUNTS),
        "emails": [],
        "activity": [],
    }
