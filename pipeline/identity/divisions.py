"""What football-data shows of one division in one season: its clubs, and the days it covers."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from pipeline.identity.register import Sighting

PLAY_OFF_MONTHS = range(4, 9)


@dataclass
class Division:
    # How many results and fixtures name each club.
    members: Counter[str] = field(default_factory=Counter)
    # The first and last day of the results, by the latest copy that lists them.
    spans: dict[int, tuple[date, date]] = field(default_factory=dict)

    def add_result(self, result: Sighting) -> None:
        day = result.match_date
        first, last = self.spans.get(result.last_copy, (day, day))
        self.spans[result.last_copy] = min(first, day), max(last, day)

    @property
    def is_complete(self) -> bool:
        """Until its clubs have played twice, the list of them may lack some."""
        return self.members.total() >= 2 * len(self.members) > 0

    def covers(self, day: date, copy: int | None = None) -> bool:
        """Whether a match played that day would be among the results, or those of one copy."""
        spans = self.spans.values() if copy is None else [self.spans[copy]]
        return any(first <= day for first, _ in spans) and any(day < last for _, last in spans)

    def has_ended_by(self, day: date) -> bool:
        last = max((last for _, last in self.spans.values()), default=date.max)
        return day > last and day.month in PLAY_OFF_MONTHS
