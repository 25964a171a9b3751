"""The settings in `xgbet.toml`."""

import difflib
import re
import tomllib
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from pipeline.betting.strategy import Strategy
from pipeline.errors import FileError, XgbetError
from pipeline.models.registry import Models
from pipeline.models.state_space.settings import TUNED
from pipeline.reference import BOOKMAKER_NAMES, COMPETITION_CODES, COMPETITIONS, bookmaker_name
from pipeline.section import Section
from pipeline.sources.gather import read_bytes
from pipeline.sources.text import decode
from pipeline.storage.home import Home

MAX_SETTINGS_BYTES = 2**20
Publisher = Literal["bbc", "espn", "sportinglife"]
Address = Annotated[
    str, Field(pattern=r"^https?://[!-~]+$"), AfterValidator(lambda url: url.rstrip("/"))
]
LEAGUES = tuple(code for code, competition in COMPETITIONS.items() if not competition.is_cup)
# The first is the default.
SHIPPED_STRATEGIES: dict[str, dict[str, Any]] = {
    "sharp": TUNED["strategies"]["sharp"],
    "published": {},
}


class Xg(Section):
    table: Literal["recalibrated", "as_printed"] = "recalibrated"
    prior_weight: float = Field(1.0, gt=0)
    min_xg_per_miss: float = Field(0.04, ge=0, le=0.1)
    shots_window_days: int = Field(240, ge=30, le=3650)


class Strengths(Section):
    window: int = Field(46, ge=2, le=500)
    earlier_seasons: int = Field(2, ge=0, le=15)
    min_matches_per_venue: int = Field(10, ge=1)
    division_factors: Literal["published", "estimated"] = "published"


class Journal(Section):
    max_price_age_days: float = Field(4, gt=0, le=365)
    void_if_moved_days: int = Field(3, ge=0, le=365)
    backups: int = Field(20, ge=1)


class Downloads(Section):
    history_seasons: int = Field(6, ge=2, le=40)
    commentary_seasons: int = Field(2, ge=1, le=40)
    # Only a server on this machine can be asked more often than once a second.
    seconds_between_requests: float = Field(1, ge=0, le=100)
    timeout_seconds: float = Field(30, gt=0, le=600)
    contact_url: Address | None = None
    football_data_url: Address = "https://football-data.co.uk"
    bbc_url: Address = "https://www.bbc.co.uk"
    espn_url: Address = "https://site.api.espn.com"
    sportinglife_url: Address = "https://www.sportinglife.com"


class Settings(Section):
    competitions: tuple[str, ...] | None = Field(None, min_length=1)
    commentary: tuple[Publisher, ...] = ()
    bookmakers: tuple[str, ...] = Field(("Bet365",), min_length=1)
    bank: float = Field(100, gt=0)
    commission: float = Field(0.05, ge=0, lt=1)
    xg: Xg = Xg()
    strengths: Strengths = Strengths()
    journal: Journal = Journal()
    downloads: Downloads = Downloads()
    models: Models = Models()
    strategies: dict[str, Strategy] = Field({}, validate_default=True)

    @classmethod
    def load(cls, home: Home) -> Self:
        if not home.settings.exists():
            return cls()
        file = str(home.settings)
        text = decode(read_bytes(home.settings, MAX_SETTINGS_BYTES), file)
        try:
            return cls.model_validate(tomllib.loads(text))
        except RecursionError:
            raise FileError(file, "not valid TOML: its brackets are nested too deeply") from None
        except ValidationError as errors:
            first = errors.errors()[0]
            raise FileError(file, _explain(first), _line_of(first, text)) from None
        except ValueError as error:
            raise FileError(file, f"not valid TOML: {error}") from None

    @property
    def downloaded(self) -> tuple[str, ...]:
        """The followed divisions, and the divisions and cups of their countries that feed them."""
        countries = {COMPETITIONS[code].country for code in self.competitions or ["E0"]}
        return tuple(code for code, one in COMPETITIONS.items() if one.country in countries)

    @property
    def bet_on(self) -> tuple[str, ...]:
        """Left unset, any division with results. The National League only feeds League Two."""
        return self.competitions or tuple(code for code in LEAGUES if code != "EC")

    def with_commentary(self, publishers: list[str] | None) -> Self:
        if publishers is None:
            return self
        names = [name.strip().lower() for some in publishers for name in some.split(",")]
        if unknown := next((name for name in names if name not in get_args(Publisher)), None):
            raise XgbetError(
                f"'{unknown}' is not a publisher. Choose from {', '.join(get_args(Publisher))}."
            )
        return self.model_copy(update={"commentary": tuple(dict.fromkeys(names))})

    def bookmakers_of(self, strategy: Strategy) -> list[str]:
        return [bookmaker_name(name) for name in strategy.bookmakers or self.bookmakers]

    def behind(self, strategy: str) -> str:
        """The settings that a strategy's bets depend on, as JSON."""
        model = self.strategies[strategy].model
        used: dict[str, Any] = dict.fromkeys(
            ("bookmakers", "bank", "commission", "xg", "strengths"), True
        )
        return self.model_dump_json(include=used | {"models": {model}, "strategies": {strategy}})

    @field_validator("competitions", "commentary", "bookmakers", mode="before")
    @classmethod
    def _lower_case_list(cls, names: object) -> object:
        listed = [names] if isinstance(names, str) else names
        return (
            [str(name).strip().lower() for name in listed]
            if isinstance(listed, list | tuple)
            else names
        )

    @field_validator("competitions")
    @classmethod
    def _known_leagues(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for name in names or ():
            if COMPETITION_CODES.get(name) not in LEAGUES:
                raise ValueError(f"'{name}' is not a division. Choose from {', '.join(LEAGUES)}")
        return names and tuple(COMPETITION_CODES[name] for name in names)

    @field_validator("bookmakers")
    @classmethod
    def _known_bookmakers(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        _check_bookmakers(names)
        return tuple(map(bookmaker_name, names))

    @field_validator("strategies", mode="before")
    @classmethod
    def _over_shipped(cls, own: object) -> object:
        """The user's keys change a shipped strategy, and `name = false` drops it."""
        if not isinstance(own, dict):
            return own
        changed = {
            name: SHIPPED_STRATEGIES.get(name, {}) | keys if isinstance(keys, dict) else keys
            for name, keys in own.items()
        }
        merged = SHIPPED_STRATEGIES | changed
        return {name: keys for name, keys in merged.items() if keys is not False}

    @model_validator(mode="after")
    def _strategies_are_possible(self) -> Self:
        if not self.strategies:
            raise ValueError("strategies: at least one is needed")
        for name, strategy in self.strategies.items():
            if strategy.model not in Models.model_fields:
                models = ", ".join(Models.model_fields)
                raise ValueError(
                    f"strategies.{name}.model: '{strategy.model}' is not one of {models}"
                )
            _check_bookmakers(strategy.bookmakers, f"strategies.{name}.bookmakers: ")
        return self


def _check_bookmakers(names: tuple[str, ...], key: str = "") -> None:
    for name in names:
        if name.strip().lower() not in BOOKMAKER_NAMES:
            known = ", ".join(sorted(set(BOOKMAKER_NAMES.values())))
            raise ValueError(f"{key}'{name}' is not a bookmaker. Choose from {known}")


def _explain(error: ErrorDetails) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(path)
    if error["type"] == "extra_forbidden":
        if len(path) > 1 and path[-1] in Settings.model_fields:
            return f"{key} is not a setting. Move {path[-1]} above the first [section]."
        nearest = difflib.get_close_matches(path[-1], _keys_beside(path), n=1)
        return f"{key} is not a setting." + (f" Did you mean {nearest[0]}?" if nearest else "")
    if error["type"] == "value_error":
        return ": ".join(filter(None, (key, error["msg"].removeprefix("Value error, "))))
    return f"{key} = {error['input']!r}: {error['msg'][0].lower()}{error['msg'][1:]}"


def _keys_beside(path: list[str]) -> list[str]:
    section: BaseModel = Strategy() if path[0] == "strategies" else Settings()
    for name in path[:-1] if path[0] != "strategies" else ():
        section = getattr(section, name)
    return list(type(section).model_fields)


def _line_of(error: ErrorDetails, text: str) -> int | None:
    """The line that sets the key, if only one can be meant."""
    names = [part for part in error["loc"] if isinstance(part, str)]
    sets_key = re.compile(rf"\s*{re.escape(names[-1])}\s*=") if names else None
    found = [n for n, line in enumerate(text.splitlines(), 1) if sets_key and sets_key.match(line)]
    return found[0] if len(found) == 1 else None
