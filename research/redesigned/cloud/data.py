"""What the console holds after a reset."""

from typing import Any

Row = dict[str, Any]

PASSWORD = "stratus-demo"
ACCOUNTS = {"maya": "Maya Chen", "tomas": "Tomas Novak", "priya": "Priya Nair"}
CHOICES = {
    "environment": ["All environments", "Production", "Preview", "Development"],
    "framework": ["Next.js", "Astro", "Django", "Go"],
    "role": ["Viewer", "Developer", "Billing", "Admin"],
    "scope": ["Read only", "Deployments", "Full access"],
    "expiry": ["7 days", "30 days", "90 days", "1 year"],
}
PROJECTS = [
    ("admin-portal", "Django"),
    ("checkout-api", "Go"),
    ("checkout-web", "Next.js"),
    ("docs", "Astro"),
    ("storefront", "Next.js"),
    ("storefront-legacy", "Django"),
    ("summer-campaign", "Astro"),
    ("winter-campaign", "Astro"),
]
VARIABLES = [
    ("DATABASE_URL", "postgres://db.internal/main", "Production"),
    ("DATABASE_URL", "postgres://db.internal/preview", "Preview"),
    ("LOG_LEVEL", "info", "All environments"),
    ("PAYMENT_RETRIES", "3", "Production"),
    ("PAYMENT_TIMEOUT_MS", "9000", "Development"),
    ("REDIS_URL", "redis://cache.internal", "All environments"),
]
SUBDOMAINS = ["www", "beta", "cdn", "eu", "preview", "old", "old-eu"]
TOKENS = [
    ("backup-nightly", "Read only", "1 year", "Tomas Novak", "Active"),
    ("ci-deploy", "Deployments", "90 days", "Tomas Novak", "Active"),
    ("grafana", "Read only", "1 year", "Maya Chen", "Active"),
    ("jenkins-2022", "Full access", "1 year", "Sam Okafor", "Revoked"),
    ("terraform", "Full access", "90 days", "Maya Chen", "Active"),
    ("jenkins-prod", "Deployments", "1 year", "Sam Okafor", "Active"),
    ("jenkins-staging", "Deployments", "1 year", "Sam Okafor", "Active"),
]
MEMBERS = [
    ("Ana Ruiz", "Billing"),
    ("Jon Berg", "Developer"),
    ("Maya Chen", "Admin"),
    ("Mei Chen", "Viewer"),
    ("Priya Narayan", "Viewer"),
    ("Priya Nair", "Viewer"),
    ("Sam Okafor", "Developer"),
    ("Tomas Novak", "Admin"),
]


def seed() -> dict[str, list[Row]]:
    names = [name for name, _ in PROJECTS]
    tables: dict[str, list[Row]] = {
        "projects": [{"name": name, "framework": kind, "paused": False} for name, kind in PROJECTS],
        "variables": [
            {"project": project, "key": key, "value": value, "environment": environment}
            for project in names
            for key, value, environment in VARIABLES
        ],
        "domains": [
            {"project": project, "name": f"{subdomain}.{project}.example", "verified": True}
            for project in names
            for subdomain in SUBDOMAINS
        ],
        "tokens": [
            dict(zip(("name", "scope", "expiry", "owner", "status"), token, strict=True))
            for token in TOKENS
        ],
        "members": [
            {"name": name, "email": f"{name.lower().replace(' ', '.')}@acme.example", "role": role}
            for name, role in MEMBERS
        ],
    }
    return {
        table: [{"id": number, **row} for number, row in enumerate(rows, 1)]
        for table, rows in tables.items()
    }
