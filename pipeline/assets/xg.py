"""The richer xG model."""

import polars as pl

from pipeline.assets.step import Build, Table, step
from pipeline.models import xg


@step(
    Table("modelled_attempts", "Each attempt's xG by the richer model.", ("match_id", "sequence")),
    group="xg",
    reads=("match_attempts", "published_xg"),
    key=("season", "feature", "value"),
)
def xg_model(build: Build) -> None:
    """The log odds that each feature adds in the richer xG model, fitted on earlier seasons."""
    db = build.db
    attempts, published = db.table("match_attempts"), db.table("published_xg")
    season, models, modelled = pl.col("season"), [], []
    for name in sorted(attempts["season"].unique()) or [""]:
        terms = xg.fit(attempts.filter(season < name), published)
        own = attempts.filter(season == name)
        models.append(terms.select(pl.lit(name).alias("season"), pl.all()).filter(season != ""))
        modelled.append(
            own.select("match_id", "sequence").with_columns(model_xg=xg.predict(own, terms))
        )
    db.write("xg_model", pl.concat(models))
    db.write("modelled_attempts", pl.concat(modelled))


STEPS = [xg_model]
