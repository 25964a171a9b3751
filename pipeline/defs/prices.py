"""Every model's prices."""

from collections.abc import Callable
from functools import cache, partial

import polars as pl

from pipeline.core import progress
from pipeline.defs.build import CHANGED, MATCH_CHANGED, Build, asset
from pipeline.models.base import Model
from pipeline.models.own.forecasts import ModelError
from pipeline.models.own.leaks import leak_in
from pipeline.models.own.model import FileModel
from pipeline.models.pricing import PRICES, price
from pipeline.models.registry import Models

# From a table's name and a country, the rows that a model learns from.
History = Callable[[str, str], pl.DataFrame]
INPUTS = ("fixtures", "market_fixtures", *sorted({model.reads for _, model in Models()}))
FOR_ADDED_MODELS = ("strengths_of_copies", "featured_history")
FAULTS = {"model": pl.String, "cause": pl.String}
PRICED_BY = "select model from fixture_prices union select model from pairing_prices"
SCORES = "from tested_scores where model = $model"
WHAT_IFS = """
    select * exclude (tier, stage, match_date, is_neutral, is_what_if)
    from fixtures where is_what_if
"""
PAIRINGS = "select * exclude (match_id) from what_ifs join priced using (match_id)"
MATCHES = "from priced anti join what_ifs using (match_id)"
ADJUSTED = f"from fixture_prices where model = $model and {MATCH_CHANGED}"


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
    build.db.stash("what_ifs", WHAT_IFS)
    # Most models learn from the same rows.
    history = cache(build.db.history)
    faults = []
    for name, model in build.settings.models:
        try:
            _reprice(build, name, model, history)
            _refuse_a_leak(build, name, model)
        except ModelError as error:
            progress.say(f"The model {name} was set aside. {error}")
            faults.append((name, str(error)))
            _drop(build, name)
    for name in set(build.db.column(PRICED_BY)) - dict(build.settings.models).keys():
        _drop(build, name)
    build.db.write("private.model_faults", pl.DataFrame(faults, FAULTS, orient="row"))


def _reprice(build: Build, name: str, model: Model, history: History) -> None:
    adjusted = getattr(build.settings.models, model.adjusts) if model.adjusts else model
    sees_lineups = model.sees_lineups or adjusted.sees_lineups
    so_far = [model.reads, *["lineup_effects"] * sees_lineups]
    work = f"fixture_prices/{name}", model.fixtures_from
    db = build.db
    with build.changed_seasons(*work, so_far, (model, adjusted)) as seasons:
        if seasons or not db.has("fixture_prices"):
            db.stash("priced", priced(build, name, model, CHANGED, history))
            db.replace("fixture_prices", MATCHES, f"model = '{name}' and {MATCH_CHANGED}")
            db.replace("pairing_prices", PAIRINGS, f"model = '{name}' and {CHANGED}")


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


def priced(build: Build, name: str, model: Model, where: str, history: History) -> pl.DataFrame:
    """The fixtures that meet a condition, priced one country at a time."""
    db, prices = build.db, [PRICES.to_frame()]
    fixtures = db.query(f"from {model.fixtures_from} where {where} order by match_date, match_id")
    effects = db.table("lineup_effects") if model.sees_lineups else pl.DataFrame()
    fixtures = model.with_lineups(fixtures, effects)
    adjusted = db.query(ADJUSTED, model=model.adjusts) if model.adjusts else None
    for (country,), own in fixtures.partition_by("country", as_dict=True).items():
        if adjusted is not None:
            known = adjusted.join(own, "match_id", "semi")
        else:
            known = model.with_lineups(history(model.reads, country), effects)
        keep = partial(build.fingerprints.once, f"fixture_prices/{name}/{country}")
        prices.append(price(model.keeping(keep), known, own))
    return pl.concat(prices).select(pl.lit(name).alias("model"), pl.all())


ASSETS = [fixture_prices]
