"""One way of reading a whole column of times, settled before any post is stored."""

from datetime import datetime
from typing import Any

from moodline.errors import InputError
from moodline.sources.posts.columns import DateOrder, FileOptions, is_missing
from moodline.sources.table import Record, Table
from moodline.sources.times import UnknownZoneError, is_clock, readings, zone_named

_ORDERS = tuple(DateOrder)
_Example = tuple[int, str]


class TimeColumn:
    """Show it every row with `survey`, then `settle` it. `clock` may hold the times of day."""

    def __init__(self, name: str, clock: str | None, options: FileOptions) -> None:
        self.name, self.clock = name, clock if clock != name else None
        self._options, self._zone = options, zone_named(options.time_zone)
        self._order = 0
        self._balance = 0  # Cells that are times, less those that are not.
        self._unreadable: _Example | None = None
        self._ambiguous: _Example | None = None
        self._unknown_zone: _Example | None = None
        self._needs: dict[DateOrder, _Example] = {}
        self.is_empty, self.uses_clock = True, False

    def written(self, record: Record) -> str | None:
        cell: Any = record.get(self.name)
        if is_missing(cell):
            return None
        if self.clock and is_clock(clock := record.get(self.clock)):
            day = str(cell).removesuffix(" 00:00:00")
            if ":" not in day and not day.isdigit():
                self.uses_clock = True
                return f"{day} {clock}"
        return str(cell)

    def read(self, written: str) -> datetime | None:
        return readings(written, self._zone)[self._order]

    def survey(self, number: int, record: Record, is_post: bool) -> None:
        """A row that is no post may show the order of day and month, but need hold no date."""
        if (written := self.written(record)) is None:
            return
        self.is_empty, example = False, (number, written)
        try:
            day_first, month_first = readings(written, self._zone)
        except UnknownZoneError:
            self._unknown_zone = self._unknown_zone or example
            return
        if not (is_post or day_first or month_first):
            return
        self._balance += 1 if day_first or month_first else -1
        if day_first and month_first:
            if day_first != month_first:
                self._ambiguous = self._ambiguous or example
        elif day_first or month_first:
            self._needs.setdefault(_ORDERS[day_first is None], example)
        else:
            self._unreadable = self._unreadable or example

    def settle(self, table: Table) -> bool:
        """Whether the column holds times. One that only has the name for it does not."""

        def fault(example: _Example, problem: str) -> InputError:
            place = table.place(example[0])
            return InputError(f"{place}: {example[1][:60]!r} in {self.name!r} {problem}")

        if self._unknown_zone:
            advice = "Say where it is, as in --time-zone Asia/Kolkata."
            raise fault(self._unknown_zone, f"is in an unclear time zone. {advice}")
        if self.is_empty or (self._balance < 0 and self._options.time is None):
            return False
        if self._unreadable:
            advice = 'Mend it, or name another column with --time-column ("" for none).'
            raise fault(self._unreadable, f"is not a date. {advice}")
        order = self._options.date_order or next(iter(self._needs), None)
        for needed, example in self._needs.items():
            if needed != order:
                earlier = self._needs.get(DateOrder(order or needed))
                why = f"{earlier[1]!r} is" if earlier else "--date-order says"
                raise fault(example, f"is {needed}, but {why} {order}.")
        if self._ambiguous and order is None:
            advice = "Choose with --date-order day-first or --date-order month-first."
            raise fault(self._ambiguous, f"could have its day or its month first. {advice}")
        self._order = int(order == DateOrder.MONTH_FIRST)
        return True
