"""Cities to search around, each with a circle as large as itself."""

import math
import re
from typing import NamedTuple

from moodline.errors import InputError
from moodline.sources.columns import Wanted
from moodline.sources.files import read_table
from moodline.sources.posts.columns import candidates, is_missing
from moodline.sources.posts.places import degrees, locate
from moodline.sources.source import Source

MOST_CITIES = 1000
_NAME = Wanted("city", "a column named city", (("city", "town", "name", "place"),))


class City(NamedTuple):
    name: str
    latitude: float
    longitude: float
    area_km2: float

    @property
    def radius_km(self) -> float:
        return math.sqrt(self.area_km2 / math.pi)


# Centres are GeoNames'. Areas are approximate: boundaries move, and sources disagree.
INDIAN_CITIES = (
    City("Mumbai", 19.073, 72.883, 603),
    City("New Delhi", 28.621, 77.215, 1484),
    City("Kolkata", 22.563, 88.363, 206),
    City("Chennai", 13.088, 80.278, 426),
    City("Bengaluru", 12.972, 77.594, 709),
    City("Hyderabad", 17.384, 78.456, 650),
    City("Ahmedabad", 23.026, 72.587, 505),
    City("Pune", 18.520, 73.855, 485),
    City("Surat", 21.196, 72.830, 462),
    City("Kanpur", 26.465, 80.350, 312),
    City("Jaipur", 26.920, 75.788, 467),
    City("Lucknow", 26.839, 80.923, 631),
    City("Nagpur", 21.146, 79.085, 227),
    City("Patna", 25.594, 85.136, 109),
    City("Indore", 22.718, 75.833, 564),
    City("Vadodara", 22.299, 73.208, 220),
    City("Bhopal", 23.255, 77.403, 463),
    City("Coimbatore", 11.006, 76.966, 247),
    City("Ludhiana", 30.912, 75.854, 159),
    City("Agra", 27.183, 78.017, 121),
)


def chosen_cities(names: str) -> list[City]:
    """Those of ours that a list such as "Pune, Agra" names. An empty list means all."""
    known = {city.name.casefold(): city for city in INDIAN_CITIES}
    wanted = [name.strip() for name in names.split(",") if name.strip()] or known
    if unknown := [name for name in wanted if name.casefold() not in known]:
        choices = ", ".join(city.name for city in INDIAN_CITIES)
        raise InputError(f"{unknown[0]!r} is not one of the cities: {choices}.")
    return [known[name] for name in dict.fromkeys(map(str.casefold, wanted))]


def read_cities(source: Source) -> list[City]:
    """A table of names with an area or a radius. Coordinates are looked up if it has none."""
    table = read_table(source, _NAME)
    names = _NAME.candidates(table.columns)
    column = {
        role: next(iter(candidates(role, table.columns)), "")
        for role in ("latitude", "longitude", "area", "radius")
    }
    if not (names and (column["area"] or column["radius"]) and table.length):
        raise InputError(f"{table.name} needs rows with a city, and area_km2 or radius_km.")
    if table.length > MOST_CITIES:
        raise InputError(f"{table.name}: the limit is {MOST_CITIES:,} cities.")
    cities = []
    for batch in table.batches:
        for number, record in zip(batch.numbers, batch.records, strict=True):
            cell = {role: record.get(name) if name else None for role, name in column.items()}
            name, where = str(record.get(names[0]) or "").strip(), table.place(number)
            latitude, longitude = degrees(cell["latitude"], 90), degrees(cell["longitude"], 180)
            if is_missing(cell["latitude"]) and is_missing(cell["longitude"]):
                latitude, longitude = locate(name) or (None, None)
            if not name or latitude is None or longitude is None:
                raise InputError(f"{where}: {name[:60]!r} needs a name, latitude and longitude.")
            if is_missing(cell["radius"]):
                area = _size(cell["area"], where)
            else:
                area = math.pi * _size(cell["radius"], where) ** 2
            cities.append(City(name, latitude, longitude, area))
    return cities


def _size(cell: object, where: str) -> float:
    written = str(cell).strip()
    if re.fullmatch(r"[1-9]\d?\d?,\d{3}", written):
        raise InputError(f"{where}: the comma in {written!r} could be a decimal point. Drop it.")
    if not re.fullmatch(r"\d{1,6}([.,]\d+)?", written) or not float(written.replace(",", ".")):
        raise InputError(f"{where}: {written[:60]!r} is not a size in kilometres.")
    return float(written.replace(",", "."))
