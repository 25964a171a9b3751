"""What an asset is, and what it works with while it is computed."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from inspect import cleandoc
from typing import Any
from uuid import uuid4

import polars as pl

from pipeline import __version__
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.core.league_rules import seasons_stopped_before
from pipeline.core.reference import DATA
from pipeline.ingest.loading import load
from pipeline.journal.settings import BettingSettings
from pipeline.models import typical
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from pipeline.storage.build import BuildDatabase
from pipeline.storage.fingerprints import SEASON_OF_MATCH, Fingerprints, fingerprint
from pipeline.storage.kept import Kept
from pipeline.storage.queries import FILES, query_file, with_helpers

# The facts that change without the user changing anything.
CLOCK = ("run_id", "built_at", "today", "retried_in")
# Conditions that pick the rows of the seasons to do again, inside `changed_seasons`.
CHANGED = "season in (from changed)"
MATCH_CHANGED = f"{SEASON_OF_MATCH} in (from changed)"
REFERENCE_TABLES = {
    "competitions": "competitions.csv",
    "league_rules": "league_rules.csv",
    "rests": "rests.csv",
    "sources": "sources.csv",
    "published_xg": "published/xg_table.csv",
    "xpts_bands": "published/xpts_bands.csv",
    "stake_tiers": "published/stake_tiers.csv",
    "published_division_factors": "published/division_factors.csv",
}


@dataclass(frozen=True)
class Asset:
    """A table that users query. Its arrows and its fingerprint both follow from `queries`."""

    name: str
    stage: str
    description: str
    compute: Callable[["Build"], None]
    # All the SQL that `compute` runs on other assets' tables.
    queries: Sequence[str] = ()
    key: Sequence[str] = ()
    # The other tables that it writes.
    also: Sequence[str] = ()
    # The facts that `compute` uses, beyond those that its SQL reads as `settings.name`.
    uses: Sequence[str] = ()
    # Assets that it comes after, though no query names them.
    follows: Sequence[str] = ()
    # Whether the first of `queries` alone gives every column, so that they can be traced.
    is_traceable: bool = False

    @property
    def settings_read(self) -> list[str]:
        """The facts that its SQL reads."""
        return self.settings_read_outside(())

    def settings_read_outside(self, helpers: Collection[str]) -> list[str]:
        text = " ".join(with_helpers(sql, helpers) for sql in self.queries)
        return sorted(set(re.findall(r"\bsettings\.(\w+)", text)))


def asset(stage: str, **fields: Any) -> Callable[[Callable[["Build"], None]], Asset]:
    """The function's name and docstring are the asset's."""
    return lambda compute: Asset(
        compute.__name__, stage, cleandoc(compute.__doc__ or ""), compute, **fields
    )


def sql_asset(name: str, compute: Callable[["Build"], None] | None = None, **fields: Any) -> Asset:
    """The asset of a file in `sql/`. By default it is just that query's rows."""
    file = query_file(name)
    fields = {"is_traceable": compute is None} | fields
    fields["queries"] = (file.sql, *fields.get("queries", ()))
    return Asset(
        name,
        FILES[name].parent.name,
        file.description,
        compute or (lambda build: build.db.write(name, file.sql)),
        key=file.fields["key"].split(", ") if "key" in file.fields else (),
        **fields,
    )


class Build:
    """One run's databases, settings and time. With `as_of`, it sees only what was known then."""

    def __init__(
        self,
        db: BuildDatabase,
        home: Home,
        settings: Settings,
        as_of: datetime | None = None,
        records_bets: bool = False,
        this_week_only: bool = False,
    ) -> None:
        self.db, self.home, self.settings = db, home, settings
        self.as_of, self.records_bets = as_of, records_bets
        self.facts = facts_of(home, settings, as_of)
        compared = settings.strategies_compared(home, clock.FIRST_REPORTING_SEASON)
        self.facts["strategies_compared"] = compared
        if this_week_only and as_of and db.has("settings"):
            # A live refresh downloads no results, so a replayed one sees no new ones either.
            self.facts["results_as_of"] = min(db.settings()["results_as_of"] or as_of, as_of)
        if db.has("model_faults") and db.column("from model_faults"):
            # The cause may lie outside the model's files, so every run tries it again.
            self.facts["retried_in"] = self.facts["run_id"]
        self.fingerprints, self.kept = Fingerprints(db), Kept(db.folder)
        # The assets that this run has built, or found to be up to date.
        self.current: set[str] = set()
        for name, file in REFERENCE_TABLES.items():
            if not db.has(name):
                db.write(name, pl.read_csv(DATA / file, infer_schema_length=None))
        if not db.has("bookmakers"):
            db.write(
                "bookmakers", pl.read_csv(DATA / "bookmakers.csv")["bookmaker", "kind"].unique()
            )
        load(db, Archive(home.raw))

    def settings_row(self, names: Sequence[str]) -> pl.DataFrame:
        types = {
            "commentary": pl.List(pl.String),
            "as_of": pl.Datetime(),
            "results_as_of": pl.Datetime(),
        }
        types |= {"shots_window_days": pl.Int32()}
        row = {name: self.facts[name] for name in ("book", *names)}
        return pl.DataFrame([row], schema_overrides={n: t for n, t in types.items() if n in row})

    @contextmanager
    def changed_seasons(
        self, name: str, work: str, so_far: Sequence[str] = (), inputs: object = None
    ) -> Iterator[list[str]]:
        """Apply the rule by season, and stash those to do again as `changed`.

        A season depends on its own rows of `work`, on the rows of `so_far` up to its end, and on
        `inputs`. Beyond those it may depend only on the `settings` table.
        """
        digests = self.fingerprints.digests
        # The time decides only which rows there are, and the digests cover that.
        timeless = self.db.settings().keys() - {*CLOCK, "as_of", "results_as_of", "book"}
        common = inputs, [self.facts[setting] for setting in sorted(timeless)]
        wanted = {
            season: fingerprint(
                common,
                own,
                [[one for part, one in digests(t).items() if part <= season] for t in so_far],
            )
            for season, own in digests(work).items()
        }
        with self.fingerprints.changed(name, wanted) as seasons:
            self.db.stash_changed("season", seasons)
            yield seasons


def facts_of(home: Home, settings: Settings, as_of: datetime | None) -> dict[str, Any]:
    """All that an asset may depend on besides tables. SQL reads them as the table `settings`."""
    now = as_of or clock.now()
    own_paths = home.aliases, home.corrections, home.deductions
    own_files = (path.read_bytes() for path in own_paths if path.is_file())
    return {
        "run_id": uuid4().hex,
        "built_at": now,
        "today": now.date(),
        "retried_in": "",
        "as_of": as_of,
        "results_as_of": as_of,
        "book": "replay" if as_of else "paper",
        "is_simulated": home.is_simulated,
        "own_files": hashlib.sha256(b"\0".join(own_files)).hexdigest(),
        "days_into_round": list(clock.DAYS_INTO_ROUND.values()),
        "first_reporting_season": clock.FIRST_REPORTING_SEASON,
        "typical_home_goals": typical.HOME_GOALS,
        "typical_away_goals": typical.AWAY_GOALS,
        "version": __version__,
        "all_settings": settings.model_dump_json(),
        "model_settings": settings.models.model_dump_json(),
        "season_settings": settings.season.model_dump_json(),
        # League tables change with the clock only when this does.
        "stopped_seasons": seasons_stopped_before(now.date()),
        "betting_settings": settings.model_dump_json(include=set(BettingSettings.model_fields)),
        "bank": settings.bank,
        "currency": settings.currency,
        "follow_balance": settings.follow_balance,
        "bookmakers": settings.own_firms,
        "bet_on": list(settings.bet_on),
        "commentary": list(settings.commentary),
        "strategies": list(settings.strategies),
        "default_model": next(iter(settings.strategies.values())).model,
        "market_models": [name for name, model in settings.models if model.sees_market],
        "copied_windows": json.dumps(settings.models.copied_windows()),
        "xg_table": settings.xg.table,
        "prior_weight": settings.xg.prior_weight,
        "min_xg_per_miss": settings.xg.min_xg_per_miss,
        "shots_window_days": settings.xg.shots_window_days,
        "strength_window": settings.strengths.window,
        "earlier_seasons": settings.strengths.earlier_seasons,
        "min_matches_per_venue": settings.strengths.min_matches_per_venue,
        "division_factors": settings.strengths.division_factors,
        "max_price_age_days": settings.journal.max_price_age_days,
    }
