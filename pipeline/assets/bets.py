"""Value bets."""

import polars as pl

from pipeline.assets.step import Build, Table, step
from pipeline.betting import value
from pipeline.identity.bookmakers import EXCHANGES
from pipeline.storage.warehouse import Database

PRICES = """
    select match_id, b.cutoff, home_goals, away_goals, home_rate, away_rate, rho, uncertainty
    from fixture_prices join bettable_matches as b using (match_id) join matches using (match_id)
    where model = $model
"""
OFFERS = """
    with early as not materialized (from odds where not is_closing and market in $markets)
    select
        o.match_id, o.market, o.selection, o.line, o.side, o.bookmaker, o.odds,
        o.known_at as priced_at,
        if(o.bookmaker in $exchanges, $commission, 0.0)::double as commission,
        average.odds as average_odds
    from early as o
    left join (from early where bookmaker = 'Average' and not is_own) as average
        on average.match_id = o.match_id and average.market = o.market
        and average.selection = o.selection and average.line is not distinct from o.line
    -- A played match is priced as of its cut-off, which would have hindsight on an older price.
    anti join (from matches where status = 'played') as m
        on m.match_id = o.match_id and o.is_own and o.known_at < m.cutoff
    where o.bookmaker in $bookmakers or o.is_own
"""
COLUMNS = (
    "match_id strategy model market selection line side bookmaker odds commission probability "
    "fair_odds limit_odds margin edge wanted_share bank_share stake priced_at"
).split()


def offers(
    db: Database, markets: list[str], bookmakers: list[str], commission: float
) -> pl.DataFrame:
    return db.query(
        OFFERS, markets=markets, bookmakers=bookmakers, exchanges=EXCHANGES, commission=commission
    )


@step(
    Table(
        "strategy_games",
        "The matches that each strategy could have bet on: priced, and with odds.",
        ("match_id", "strategy"),
    ),
    group="bets",
    reads=("fixture_prices", "bettable_matches", "matches", "odds", "stake_tiers", "settings"),
    key=("match_id", "strategy", "market"),
)
def value_bets(build: Build) -> None:
    """Each strategy's selections, past ones too: the prices that beat its model's by enough."""
    db, given = build.db, build.settings
    selections, games = [], []
    for name, strategy in given.strategies.items():
        prices = db.query(PRICES, model=strategy.model).with_columns(
            strategy=pl.lit(name), model=pl.lit(strategy.model)
        )
        on_offer = offers(
            db, list(strategy.markets), given.bookmakers_of(strategy), given.commission
        )
        selections.append(
            value.value_bets(
                prices, on_offer, strategy, db.table("stake_tiers"), given.bank
            ).select(COLUMNS)
        )
        games.append(
            prices.join(on_offer, on="match_id", how="semi").select("match_id", "strategy")
        )
    db.write("value_bets", pl.concat(selections))
    db.write("strategy_games", pl.concat(games))


STEPS = [value_bets]
