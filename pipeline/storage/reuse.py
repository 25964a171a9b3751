"""Keep a finished season's prices for as long as nothing that they came from has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import polars as pl
from joblib import Memory

from pipeline.caching import Cache
from pipeline.storage.build import BuildDatabase

Compute = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]

FINGERPRINTS = """
    select own.country, own.season, hash($settings, own.rows, bit_xor(past.rows)) as inputs
    from ({fixtures}) as own
    left join ({history}) as past on past.country = own.country and past.season <= own.season
    group by own.country, own.season, own.rows
"""
CACHE_BYTES = 2**28
OF_COUNTRIES = "from query_table($table) where list_contains($country::varchar[], country)"
OF_SEASONS = """
    from fixtures
    where list_contains(list_zip($country::varchar[], $season::varchar[]), (country, season))
"""


@contextmanager
def disk_cache(db: BuildDatabase, name: str) -> Iterator[Cache]:
    """It lies beside the build database, and goes with it when the code changes."""
    memory = Memory(f"{db.path()}.cache/{name}", verbose=0)
    yield memory.cache
    memory.reduce_size(CACHE_BYTES)


def price_changed_seasons(
    db: BuildDatabase, table: str, history: str, settings: str, compute: Compute
) -> None:
    """Bring `table` up to date, one country at a time, by `compute(history, fixtures)`.

    A season depends on its own fixtures, the history up to its end, and the settings. A change of
    code starts a new build database, so it needs no test here.
    """
    inputs = f"_inputs_of_{table}"
    hashes = {"fixtures": _season_hashes(db, "fixtures"), "history": _season_hashes(db, history)}
    current = db.query(FINGERPRINTS.format(**hashes), settings=settings)
    kept = db.table(inputs) if db.has(inputs) else current.clear()
    changed = current.join(kept, on=current.columns, how="anti")
    wanted = {name: changed[name].to_list() for name in ("country", "season")}
    past = db.query(OF_COUNTRIES, table=history, country=wanted["country"])
    fixtures = db.query(OF_SEASONS, **wanted)
    fresh = [
        compute(past.filter(country=country), own)
        for (country,), own in fixtures.partition_by("country", as_dict=True).items()
    ]
    # Even with nothing to price, the table must exist with the model's columns.
    if not (fresh or db.has(table)):
        fresh = [compute(past, fixtures)]
    with db.transaction():
        for country, season, _ in kept.join(current, on=current.columns, how="anti").iter_rows():
            db.execute(
                f"delete from {table} where (country, season) = ($country, $season)",
                country=country,
                season=season,
            )
        if fresh:
            db.append(table, pl.concat(fresh))
        db.write(inputs, current)


def _season_hashes(db: BuildDatabase, table: str) -> str:
    # Rounded because parallel sums differ in their last digits from one run to the next.
    columns = (
        f'round("{name}", 6)' if kind == "DOUBLE" else f'"{name}"'
        for name, kind in db.types(table).items()
    )
    # Hashed twice, or two rows that swapped a value would cancel out.
    row = f"hash(hash({', '.join(columns)}))"
    return f"select country, season, bit_xor({row}) as rows from {table} group by all"
