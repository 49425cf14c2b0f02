"""The units that a number may stand in. 90 minutes are 1.5 hours, and 12 km are not 12 miles."""

from decimal import Decimal

Unit = tuple[str, Decimal]  # what it measures, and its size

_SIZES: dict[str, dict[str, float]] = {
    "length": {"metre meter": 1, "km kilometre kilometer": 1000, "mi mile": 1609.3, "cm": 0.01},
    "weight": {"g gram": 1, "kg kilogram": 1000, "mg": 0.001, "lb pound": 453.6, "oz": 28.35},
    "volume": {"l litre liter": 1, "ml": 0.001, "gal gallon": 3.785},
    "time": {
        "sec second": 1,
        "m min minute": 60,
        "h hr hour": 3600,
        "d day": 86_400,
        "week": 604_800,
        "month": 2_592_000,
        "year": 31_536_000,
    },
    "storage": {"byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
}
_UNITS = {
    name: (measure, Decimal(str(size)))
    for measure, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}


def unit_named(word: str) -> Unit | None:
    word = word.casefold()
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)
