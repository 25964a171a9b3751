"""Every model's prices."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from typing import NamedTuple

import polars as pl

from pipeline.core import progress
from pipeline.core.cores import in_other_processes
from pipeline.defs.build import MATCH_CHANGED, Build, asset
from pipeline.models.base import Model
from pipeline.models.own.forecasts import ModelError
from pipeline.models.own.leaks import leak_in
from pipeline.models.own.model import FileModel
from pipeline.models.pricing import PRICES, price
from pipeline.models.registry import Models
from pipeline.storage.fingerprints import SEASON_OF_MATCH

INPUTS = ("fixtures", "market_fixtures", *sorted({model.reads for _, model in Models()}))
FOR_ADDED_MODELS = ("strengths_of_copies", "featured_history")
FAULTS = {"model": pl.String, "cause": pl.String}
PRICED_BY = "select model from fixture_prices union select model from pairing_prices"
SCORES = "from tested_scores where model = $model"
PAIRINGS = """
    select f.* exclude (match_id, tier, stage, match_date, is_neutral, is_what_if),
        p.* exclude (match_id)
    from priced as p join (from fixtures where is_what_if) as f using (match_id)
"""
MATCHES = "from priced anti join (from fixtures where is_what_if) using (match_id)"
ADJUSTED = f"from fixture_prices where model = $model and {MATCH_CHANGED}"
REDONE = "model in (select model from redone) and (model, {}) in (from redone)"
# This many prices take some five seconds, which repays starting other processes.
MANY_PRICES = 300_000


class Order(NamedTuple):
    """A model, and the condition that picks the fixtures for it to price."""

    name: str
    model: Model
    where: str


@asset(
    "prices",
    queries=[f"from {name}" for name in (*INPUTS, *FOR_ADDED_MODELS, "lineup_effects")],
    key=["match_id", "model"],
    also=["pairing_prices", "model_faults"],
    uses=["model_settings", "retried_in"],
)
def fixture_prices(build: Build) -> None:
    """Every model's price for every match, past ones too, from what was known at its cut-off.

    `pairing_prices` comes with it, and prices any two current clubs as if they met today.
    """
    build.db.share("match_history")
    build.db.share("fixtures")
    models = dict(build.settings.models)
    # The rest read these models' prices, and a user's own may fail.
    independent = {
        name: model
        for name, model in models.items()
        if not (model.adjusts or isinstance(model, FileModel))
    }
    _reprice(build, independent)
    faults = []
    for name in (one for one in models if one not in independent):
        try:
            _reprice(build, {name: models[name]})
            _refuse_a_leak(build, name, models[name])
        except ModelError as error:
            progress.say(f"The model {name} was set aside. {error}")
            faults.append((name, str(error)))
            _drop(build, name)
    for name in set(build.db.column(PRICED_BY)) - models.keys():
        _drop(build, name)
    build.db.write("private.model_faults", pl.DataFrame(faults, FAULTS, orient="row"))


def _reprice(build: Build, models: Mapping[str, Model]) -> None:
    db, orders, redone = build.db, [], []
    with ExitStack() as stack:
        for name, model in models.items():
            adjusted = getattr(build.settings.models, model.adjusts) if model.adjusts else model
            sees_lineups = model.sees_lineups or adjusted.sees_lineups
            so_far = [model.reads, *["lineup_effects"] * sees_lineups]
            work = f"fixture_prices/{name}", model.fixtures_from
            if seasons := stack.enter_context(
                build.changed_seasons(*work, so_far, (model, adjusted))
            ):
                orders.append(Order(name, model, f"season in {seasons}"))
                redone += [(name, season) for season in seasons]
        if orders or not db.has("fixture_prices"):
            db.stash("priced", priced(build, orders))
            columns = dict.fromkeys(("model", "season"), pl.String)
            db.stash("redone", pl.DataFrame(redone, columns, orient="row"))
            db.replace("fixture_prices", MATCHES, REDONE.format(SEASON_OF_MATCH))
            db.replace("pairing_prices", PAIRINGS, REDONE.format("season"))


def _refuse_a_leak(build: Build, name: str, model: Model) -> None:
    """A user's file can read results from elsewhere, and its record would then be false."""
    if isinstance(model, FileModel) and model.check_for_leaks:
        sql = build.db.expanded(SCORES, judged_matches="from played_matches")
        if leak := leak_in(build.db.query(sql, model=name)):
            raise ModelError(leak)


def _drop(build: Build, name: str) -> None:
    """Leave no price of a model that is set aside or gone, so that nothing is bet on it."""
    with build.fingerprints.changed(f"fixture_prices/{name}", {}):
        for table in ("fixture_prices", "pairing_prices"):
            build.db.execute(f"delete from {table} where model = $name", name=name)


def priced(build: Build, orders: Sequence[Order]) -> pl.DataFrame:
    """Each model prices one country at a time."""
    # Most models learn from the same rows, and price the same fixtures.
    query, history = cache(build.db.query), cache(build.db.history)
    names, calls, size = [], [], 0
    for name, model, where in orders:
        effects = query("from lineup_effects") if model.sees_lineups else pl.DataFrame()
        fixtures = query(f"from {model.fixtures_from} where {where} order by match_date, match_id")
        fixtures = model.with_lineups(fixtures, effects)
        size += len(fixtures)
        for (country,), own in fixtures.partition_by("country", as_dict=True).items():
            if model.adjusts:
                known = query(ADJUSTED, model=model.adjusts).join(own, "match_id", "semi")
            else:
                known = model.with_lineups(history(model.reads, country), effects)
            keep = partial(build.kept.once, f"fixture_prices/{name}/{country}")
            names.append(name)
            calls.append(partial(price, model.keeping(keep), known, own))
    # A user's own model always comes alone, and so stays in this process.
    is_long = len(orders) > 1 and size > MANY_PRICES
    prices = in_other_processes(calls) if is_long else [call() for call in calls]
    named = pl.concat(
        frame.select(pl.lit(name).alias("model"), pl.all())
        for name, frame in [("", PRICES.to_frame()), *zip(names, prices, strict=True)]
    )
    # The last digits vary with what is priced alongside, and would pass for a change to the past.
    return named.with_columns(pl.col(pl.Float64).round(12))


ASSETS = [fixture_prices]
