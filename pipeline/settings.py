"""The settings in `xgbet.toml`, composed of each package's own."""

import difflib
import hashlib
import os
import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from pipeline.betting.strategy import Strategy
from pipeline.core.errors import FileError, XgbetError
from pipeline.core.home import Home
from pipeline.core.section import ONE_OR_MORE, Section
from pipeline.ingest.downloads.settings import USUAL_LEAGUES, DownloadSettings
from pipeline.ingest.readers.gather import read_bytes
from pipeline.ingest.readers.text import decode
from pipeline.journal.settings import BettingSettings, firm_in_settings
from pipeline.models.registry import Models, kind_of
from pipeline.models.season.settings import Season
from pipeline.models.settings import Strengths, Xg
from pipeline.models.state_space.settings import TUNED
from pipeline.storage.variants import tried

ALERTS_VARIABLE = "XGBET_ALERT_URLS"
MAX_SETTINGS_BYTES = 2**20
# A message about one of these never repeats its value.
MAY_HOLD_SECRETS = ("odds_api", "alerts", "downloads.odds_api_url")
BEHIND_EVERY_BET = ("bookmakers", "bank", "commission", "commissions", "xg", "strengths")
# The first is the default.
SHIPPED_STRATEGIES: dict[str, dict[str, Any]] = {
    "sharp": TUNED["strategies"]["sharp"],
    "published": {},
}


class Alerts(Section):
    # Left out of every dump of the settings, since those reach the warehouse and the journal.
    urls: Annotated[tuple[SecretStr, ...], ONE_OR_MORE] = Field((), exclude=True)
    # Left unset, every strategy but those that are expected to lose.
    strategies: Annotated[tuple[str, ...] | None, ONE_OR_MORE] = None

    @property
    def addresses(self) -> list[str]:
        written = [url.get_secret_value().strip() for url in self.urls]
        given = filter(None, written or os.environ.get(ALERTS_VARIABLE, "").split())
        return list(dict.fromkeys(given))


class Settings(DownloadSettings, BettingSettings):
    xg: Xg = Xg()
    strengths: Strengths = Strengths()
    models: Models = Models()
    season: Season = Season()
    alerts: Alerts = Alerts()

    @classmethod
    def load(cls, home: Home, changes: Mapping[str, Any] | None = None) -> Self:
        """`changes` are tables of keys like the file's own, and are laid over them."""
        file, text = str(home.settings), _text_of(home)
        try:
            keys = tomllib.loads(text)
            settings = cls.model_validate(keys, context=home.root)
        except RecursionError:
            raise FileError(file, "not valid TOML: its brackets are nested too deeply") from None
        except ValidationError as errors:
            first = errors.errors()[0]
            raise FileError(file, _explain(first, keys), _line_of(first, text)) from None
        except ValueError as error:
            raise FileError(file, f"not valid TOML: {error}") from None
        if not changes:
            return settings
        keys = overlaid(keys, changes)
        try:
            return cls.model_validate(keys, context=home.root)
        except ValidationError as errors:
            raise XgbetError(_explain(errors.errors()[0], keys)) from None

    @classmethod
    def alerts_alone(cls, home: Home) -> Self:
        """For a file that does not load: the defaults, with its addresses if those can be read."""
        try:
            return cls(alerts=Alerts(urls=tomllib.loads(_text_of(home))["alerts"]["urls"]))
        except (XgbetError, ValueError, RecursionError, KeyError, TypeError):
            return cls()

    @property
    def bet_on(self) -> tuple[str, ...]:
        """Left unset, any of these that has results."""
        return self.competitions or USUAL_LEAGUES

    def behind(self, strategy: str) -> str:
        """The settings that a strategy's bets depend on, with every model's behind its price."""
        models = self.models.behind(self.strategies[strategy].model)
        used: dict[str, Any] = dict.fromkeys(BEHIND_EVERY_BET, True)
        used |= {"models": set(models), "strategies": {strategy}}
        return self.model_dump_json(include=used)

    def variant(self, strategy: str, forecasts: str = "") -> str:
        """An id that is the same for the same back-test, whatever its parts are called.

        `forecasts` marks those of a user's frame or function.
        """
        rule = self.strategies[strategy]
        models = [] if forecasts else self.models.behind(rule.model)
        parts = (
            rule.model_dump_json(exclude={"model"}),
            [repr(getattr(self.models, name)) for name in models],
            self.model_dump_json(include={*BEHIND_EVERY_BET, "journal", "commentary"}),
        )
        given = repr((parts, sorted(self.bet_on), forecasts))
        return hashlib.sha256(given.encode()).hexdigest()[:16]

    def strategies_compared(self, home: Home, first_season: str, last_season: str = "9") -> int:
        """These strategies, and the other variants that have been back-tested on those seasons."""
        others = tried(home, first_season, last_season) - set(map(self.variant, self.strategies))
        return len(self.strategies) + len(others)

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
        if not self.strategies.keys() >= set(self.alerts.strategies or ()):
            raise ValueError(f"alerts.strategies: choose from {', '.join(self.strategies)}")
        for name, strategy in self.strategies.items():
            if strategy.model not in dict(self.models):
                models = ", ".join(dict(self.models))
                raise ValueError(
                    f"strategies.{name}.model: '{strategy.model}' is not one of {models}"
                )
            if unfollowed := set(strategy.competitions) - set(self.bet_on):
                raise ValueError(
                    f"strategies.{name}.competitions: add {min(unfollowed)} to `competitions` too"
                )
            try:
                for firm in strategy.bookmakers:
                    firm_in_settings(firm)
            except ValueError as error:
                raise ValueError(f"strategies.{name}.bookmakers: {error}") from None
        return self


def overlaid(keys: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(keys)
    for key, value in changes.items():
        are_tables = isinstance(value, dict) and isinstance(keys.get(key), dict)
        merged[key] = overlaid(keys[key], value) if are_tables else value
    return merged


def _text_of(home: Home) -> str:
    path = home.settings
    return decode(read_bytes(path, MAX_SETTINGS_BYTES), str(path)) if path.exists() else ""


def _explain(error: ErrorDetails, keys: Mapping[str, Any]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(path)
    if error["type"] == "extra_forbidden":
        if len(path) > 1 and path[-1] in Settings.model_fields:
            return f"{key} is not a setting. Move {path[-1]} above the first [section]."
        nearest = difflib.get_close_matches(path[-1], _keys_beside(path, keys), n=1)
        advice = " A model of your own needs `like` or `file`." if path[:-1] == ["models"] else ""
        return f"{key} is not a setting." + (f" Did you mean {nearest[0]}?" if nearest else advice)
    if error["type"] == "value_error":
        return ": ".join(filter(None, (key, error["msg"].removeprefix("Value error, "))))
    shown = key if key.startswith(MAY_HOLD_SECRETS) else f"{key} = {error['input']!r}"
    return f"{shown}: {error['msg'][0].lower()}{error['msg'][1:]}"


def _keys_beside(path: list[str], keys: Mapping[str, Any]) -> list[str]:
    section: type[BaseModel] = Strategy if path[0] == "strategies" else Settings
    for name in path[:-1] if path[0] != "strategies" else ():
        field = section.model_fields.get(name)
        section = type(field.default) if field else kind_of(keys["models"][name])
    return list(section.model_fields)


def _line_of(error: ErrorDetails, text: str) -> int | None:
    """The line that sets the key, if only one can be meant."""
    names = [part for part in error["loc"] if isinstance(part, str)]
    sets_key = re.compile(rf"\s*{re.escape(names[-1])}\s*=") if names else None
    found = [n for n, line in enumerate(text.splitlines(), 1) if sets_key and sets_key.match(line)]
    return found[0] if len(found) == 1 else None
