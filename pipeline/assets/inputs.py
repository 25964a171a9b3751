"""The reference tables and the user's own."""

import polars as pl

from pipeline.assets.step import Build, Step, Table, step
from pipeline.core.reference import DATA
from pipeline.ingest.readers.user_tables import read_aliases, read_corrections

REFERENCE_FILES = {
    "competitions.csv": Table(
        "competitions", "The competitions that xgbet knows.", ("competition",)
    ),
    "published/xg_table.csv": Table(
        "published_xg", "The published counts of attempts and goals.", ("attempt_type",)
    ),
    "published/xpts_bands.csv": Table(
        "xpts_bands", "The published expected points, by xG difference."
    ),
    "published/stake_tiers.csv": Table("stake_tiers", "The published stakes, by margin."),
    "published/division_factors.csv": Table(
        "published_division_factors", "The published effect on xG of a step between divisions."
    ),
}


def _reference(file: str, table: Table) -> Step:
    return Step(
        [table], "inputs", (), lambda build: build.db.write(table.name, pl.read_csv(DATA / file))
    )


@step(group="inputs")
def settings(build: Build) -> None:
    """The settings that the SQL models use, and the time of the build. One row."""
    given = build.settings
    row = {
        "built_at": build.now,
        "as_of": build.as_of,
        "is_simulated": build.home.is_simulated,
        "bank": given.bank,
        "bookmakers": list(given.bookmakers),
        "commission": given.commission,
        "all_settings": given.model_dump_json(),
        "bet_on": list(given.bet_on),
        "commentary": list(given.commentary),
        "strategies": list(given.strategies),
        "default_model": next(iter(given.strategies.values())).model,
        "xg_table": given.xg.table,
        "prior_weight": given.xg.prior_weight,
        "min_xg_per_miss": given.xg.min_xg_per_miss,
        "shots_window_days": given.xg.shots_window_days,
        "strength_window": given.strengths.window,
        "earlier_seasons": given.strengths.earlier_seasons,
        "min_matches_per_venue": given.strengths.min_matches_per_venue,
        "division_factors": given.strengths.division_factors,
        "max_price_age_days": given.journal.max_price_age_days,
    }
    types = {
        "as_of": pl.Datetime(),
        "commentary": pl.List(pl.String),
        "shots_window_days": pl.Int32(),
    }
    build.db.write("settings", pl.DataFrame([row], schema_overrides=types))


@step(group="inputs")
def club_aliases(build: Build) -> None:
    """Other names for clubs: those that ship with xgbet, and the user's `aliases.csv`."""
    shipped = read_aliases(DATA / "club_aliases.csv").with_columns(is_own=False)
    own = read_aliases(build.home.aliases).with_columns(is_own=pl.lit(True))
    build.db.write("club_aliases", pl.concat([shipped, own]))


@step(group="inputs")
def own_scores(build: Build) -> None:
    """The user's `corrections.csv`: scores that overrule the publishers'."""
    build.db.write("own_scores", read_corrections(build.home.corrections))


STEPS = [
    *(_reference(file, table) for file, table in REFERENCE_FILES.items()),
    settings,
    club_aliases,
    own_scores,
]
