"""The market's prices and each model's."""

from functools import partial
from inspect import cleandoc

from pipeline.assets.step import Build, Step, Table, step
from pipeline.betting import closing
from pipeline.models.base import Model
from pipeline.models.pricing import PRICES, price
from pipeline.models.registry import Models
from pipeline.storage.reuse import disk_cache, price_changed_seasons

MODEL_TABLES = [f"prices_{name}" for name in Models.model_fields]


@step(group="odds", reads=("market_odds",), key=("match_id",))
def market_prices(build: Build) -> None:
    """The market's fair probabilities for each match, early and at the close."""
    build.db.write("market_prices", closing.market_prices(build.db.table("market_odds")))


def _model_step(name: str, default: Model) -> Step:
    table = Table(f"prices_{name}", cleandoc(default.__doc__ or ""))

    def run(build: Build) -> None:
        model: Model = getattr(build.settings.models, name)
        with disk_cache(build.db, table.name) as cache:
            compute = partial(price, model.with_cache(cache))
            price_changed_seasons(
                build.db, table.name, model.reads, model.model_dump_json(), compute
            )

    return Step([table], "prices", (default.reads, "fixtures", "settings"), run)


@step(
    Table(
        "pairing_prices",
        "Every model's goal rates for any two current clubs, were they to meet now.",
    ),
    group="prices",
    reads=(*MODEL_TABLES, "fixtures"),
    key=("match_id", "model"),
)
def fixture_prices(build: Build) -> None:
    """Every model's price for every match, past ones too, from what was known at its cut-off."""
    columns = ", ".join(PRICES)
    prices = " union all ".join(
        f"select '{name}' as model, {columns} from prices_{name}" for name in Models.model_fields
    )
    joined = f"from ({prices}) join fixtures using (match_id)"
    build.db.create("fixture_prices", f"select model, {columns} {joined} where not is_what_if")
    pairing = "country, home_team, away_team, cutoff, model, home_rate, away_rate, rho, uncertainty"
    build.db.create("pairing_prices", f"select {pairing} {joined} where is_what_if")


STEPS = [market_prices, *(_model_step(name, model) for name, model in Models()), fixture_prices]
