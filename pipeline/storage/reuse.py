"""Keep a finished season's prices for as long as nothing that they came from has changed."""

import hashlib
from collections.abc import Callable

import polars as pl

from pipeline.storage.build import BuildDatabase

KEPT = "_kept_seasons"
Compute = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]


def price_changed_seasons(
    db: BuildDatabase, table: str, history_table: str, settings: str, compute: Compute
) -> None:
    """Bring `table` up to date, one country at a time, by `compute(history, fixtures)`.

    A season depends on its own fixtures, the history up to its end, and the settings. A change of
    code starts a new build database, so it needs no test here.
    """
    history, fixtures = db.table(history_table), db.table("fixtures")
    db.execute(
        f"create table if not exists {KEPT} (name varchar, country varchar, season varchar, inputs varchar)"
    )
    current = _fingerprints(history, fixtures, settings)
    kept = db.query(f"select country, season, inputs from {KEPT} where name = $name", name=table)
    changed = current.join(kept, on=current.columns, how="anti")
    outdated = kept.join(current, on=current.columns, how="anti")
    pending = fixtures.join(changed, on=["country", "season"], how="semi", maintain_order="left")
    countries = pending.partition_by("country") or [pending]
    fresh = [
        compute(history.filter(pl.col("country").is_in(some["country"].head(1).to_list())), some)
        for some in countries
    ]
    with db.transaction():
        for country, season, _ in outdated.iter_rows():
            db.execute(
                f"delete from {table} where country = $country and season = $season",
                country=country,
                season=season,
            )
        db.append(table, pl.concat(fresh))
        db.execute(f"delete from {KEPT} where name = $name", name=table)
        db.append(KEPT, current.with_columns(name=pl.lit(table)))


def _fingerprints(history: pl.DataFrame, fixtures: pl.DataFrame, settings: str) -> pl.DataFrame:
    past, own = _season_hashes(history), _season_hashes(fixtures)
    rows = []
    for (country, season), own_hash in own.items():
        earlier = sorted(
            item for item in past.items() if item[0][0] == country and item[0][1] <= season
        )
        rows.append(
            (
                country,
                season,
                hashlib.sha256(repr((settings, own_hash, earlier)).encode()).hexdigest(),
            )
        )
    return pl.DataFrame(
        rows, schema=dict.fromkeys(("country", "season", "inputs"), pl.String), orient="row"
    )


def _season_hashes(frame: pl.DataFrame) -> dict[tuple[str, str], int]:
    # Rounded because parallel sums differ in their last digits from one run to the next.
    row_hashes = frame.with_columns(pl.col(pl.Float64).round(6)).hash_rows()
    seasons = frame.select("country", "season", row=row_hashes).group_by("country", "season")
    return {
        (country, season): total
        for country, season, total in seasons.agg(pl.col("row").bitwise_xor()).iter_rows()
    }
