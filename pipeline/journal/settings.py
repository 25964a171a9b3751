"""The settings that say how bets are placed and kept."""

from typing import Annotated

from pydantic import Field, field_validator

from pipeline.betting.strategy import Strategy
from pipeline.core.section import NAMES, Section
from pipeline.identity.bookmakers import (
    BOOKMAKER_NAMES,
    bookmaker_name,
    firms_called,
    firms_like,
    is_exchange,
)


class Journal(Section):
    max_price_age_days: float = Field(4, gt=0, le=365)
    void_if_moved_days: int = Field(3, ge=0, le=365)
    backups: int = Field(20, ge=1)


class BettingSettings(Section):
    bookmakers: Annotated[tuple[str, ...], NAMES] = Field(("Bet365",), min_length=1)
    bank: float = Field(100, gt=0)
    commission: float = Field(0.05, ge=0, lt=1)
    journal: Journal = Journal()
    strategies: dict[str, Strategy] = Field({}, validate_default=True)

    def bookmakers_of(self, strategy: Strategy) -> list[str]:
        return [bookmaker_name(name) for name in strategy.bookmakers or self.bookmakers]

    def commission_at(self, bookmaker: str) -> float:
        return self.commission if is_exchange(bookmaker) else 0.0

    @field_validator("bookmakers")
    @classmethod
    def _known_bookmakers(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        check_bookmakers(names)
        return tuple(map(bookmaker_name, names))


def check_bookmakers(names: tuple[str, ...], key: str = "") -> None:
    for name in names:
        firms = sorted(firms_called(name))
        if len(firms) > 1 and name.strip().lower() not in BOOKMAKER_NAMES:
            raise ValueError(f"{key}'{name}' could be {' or '.join(firms)}. Write which")
        if not firms:
            known = ", ".join(firms_like(name) or sorted(set(BOOKMAKER_NAMES.values())))
            raise ValueError(f"{key}'{name}' is not a bookmaker. Choose from {known}")
