"""The market's prices, less those that cannot be true."""

import polars as pl

from pipeline.betting.closing import market_prices
from pipeline.betting.contradictions import MAX_OWN_GAP, contradicted_handicaps, offers_beyond
from pipeline.betting.holds import NEWS_GAP
from pipeline.defs.build import Build, sql_asset
from pipeline.markets.implied import market_rates
from pipeline.storage.build import BuildDatabase
from pipeline.storage.fingerprints import MATCH_IS_CHANGED
from pipeline.storage.queries import query_file

# Given as a replacement for itself, so that its millions of rows are not copied.
QUOTED = query_file("quoted_odds").sql
STANDING = "select rowid as place, * from new_odds where is_offered"
HANDICAPS = """
    select match_id, is_closing, if(selection = 'home', line, -line) as line,
        avg(1 / odds) filter (selection = 'home') / (2 * avg(1 / odds)) as chance
    from new_odds where market = 'handicap' and is_offered and not is_own group by all
"""
IN_DOUBTED_BOOKS = """
    select o.*, doubt from odds as o join doubted_books as b
        using (match_id, is_closing, market, bookmaker, is_own)
    where side = 'back' and home_line is not distinct from if(selection = 'away', -line, line)
"""
CONTRADICTED = """
    select o.*, 'the line does not fit the match odds' as doubt
    from odds as o join false_lines as f using (match_id, is_closing)
    where o.market = 'handicap' and not is_own and f.line = if(o.selection = 'home', 1, -1) * o.line
    union all
    select *, 'one is far better than the match odds allow' from odds
    where place in (select place from false_offers)
"""
WITHDRAW = "update new_odds set is_offered = false where rowid in (from overtaken)"
MARKET_TIMES = """
    select distinct match_id, market_seen_at from current_books where market = 'match_odds'
"""
# A past match's view is the publisher's from its cut-off, so only the user's prices can be newer.
NEWER_THAN_THE_MARKET = f"""
    with published as (
        select match_id, max(priced_at) as published_at from new_odds
        where is_offered and not (is_own or is_closing)
            and match_id in (select match_id from new_odds where is_own)
        group by match_id
    )
    select o.* from ({STANDING}) as o
    join market_prices using (match_id) left join published using (match_id)
    where not is_closing and (is_open or is_own)
        and priced_at > if(is_open, market_seen_at, published_at)
"""
PUBLIC = """
    select * exclude (is_open, is_last_look), rowid in (select place from maybe_news) as may_be_news
    from new_odds
"""


def odds(build: Build) -> None:
    db = build.db
    db.stash("all_quotes", "from quotes")
    # A season of the live feed is millions of prices, of which only this week's ever change.
    for _ in build.fingerprints.changed_matches("odds", "all_quotes"):
        db.stash("quotes", f"from all_quotes where {MATCH_IS_CHANGED}")
        _rewrite_changed(db)


def _rewrite_changed(db: BuildDatabase) -> None:
    db.stash("new_odds", db.expanded(query_file("odds").sql, quoted_odds=QUOTED))
    _set_aside(db, IN_DOUBTED_BOOKS, MATCH_IS_CHANGED)
    coming = "select rowid as place, * from new_odds where is_open"
    db.stash("overtaken", db.expanded("from overtaken_odds", odds=coming))
    db.execute(WITHDRAW)
    _price_markets(db, MATCH_IS_CHANGED)
    rates = _market_rates(db.query(f"from market_prices where {MATCH_IS_CHANGED}"))
    own = db.query(f"{STANDING} and is_own")
    db.stash("false_lines", contradicted_handicaps(db.query(HANDICAPS), rates))
    db.stash("false_offers", offers_beyond(MAX_OWN_GAP, own, rates))
    _set_aside(db, CONTRADICTED, "false")
    if db.column("from false_lines limit 1"):
        _price_markets(db, "match_id in (select match_id from false_lines)")
    newer = db.query(NEWER_THAN_THE_MARKET)
    # Whatever one price knows, the same firm's other new prices for the match know too.
    far = offers_beyond(NEWS_GAP, newer, rates)
    db.stash("maybe_news", newer.join(far, on=["match_id", "bookmaker"], how="semi"))
    db.replace("odds", PUBLIC, MATCH_IS_CHANGED)


def _set_aside(db: BuildDatabase, prices: str, in_place_of: str) -> None:
    db.stash("doubted", db.expanded(prices, odds=STANDING))
    db.replace("private.doubted_odds", "select * exclude (place) from doubted", in_place_of)
    db.execute("delete from new_odds where rowid in (select place from doubted)")


def _price_markets(db: BuildDatabase, matches: str) -> None:
    prices = f"from new_odds where {matches}"
    db.stash("current_books", db.expanded(query_file("current_books").sql, odds=prices))
    books = db.expanded(query_file("market_books").sql, odds=prices)
    fair = market_prices(db.query(db.expanded("from market_odds", odds=books)))
    db.replace("market_prices", fair.join(db.query(MARKET_TIMES), "match_id", "left"), matches)


def _market_rates(prices: pl.DataFrame) -> pl.DataFrame:
    """The goal rates that each match's fair probabilities imply, early and at the close."""
    rates = []
    for time in ("early", "close"):
        priced = prices.drop_nulls(f"{time}_home")
        chances = priced.select(f"{time}_{result}" for result in ("home", "draw", "away"))
        implied = market_rates(chances.to_numpy(), priced[f"{time}_over"].to_numpy())
        rates.append(priced.select("match_id").with_columns(is_closing=time == "close", **implied))
    return pl.concat(rates)


ASSETS = [sql_asset("odds", odds, also=["market_prices", "doubted_odds"])]
