"""Value bets, and the ledger of every book."""

from collections.abc import Sequence

import polars as pl

from pipeline.betting.closing import BOOKS
from pipeline.betting.holds import KNOWS_THE_ELEVENS
from pipeline.betting.ledger import ledger_rows
from pipeline.betting.no_model import no_model_bets
from pipeline.betting.placing import place, replay
from pipeline.betting.selection import select_bets, within_filters
from pipeline.betting.staking import stake, with_wanted_share
from pipeline.core import clock
from pipeline.defs.build import CHANGED, MATCH_CHANGED, Build, asset
from pipeline.identity.bookmakers import firms_among
from pipeline.journal import bookkeeping
from pipeline.journal.backups import back_up
from pipeline.journal.real_book import write_real_book
from pipeline.journal.store import Journal
from pipeline.storage.queries import query_file

PRICES = f"""
    select b.*, model, home_rate, away_rate, rho, narrowing, uncertainty,
        p_home, p_draw, p_away, p_over
    from fixture_prices join bettable_matches as b using (match_id)
    where model = $model and {CHANGED}
"""
OFFERS = "from offers where market in $markets and (bookmaker in $firms or is_own and $own_too)"
LATE_OFFERS = OFFERS.replace("from offers", "from offers_after_elevens")
MARKET_PRICES = f"from market_prices where {MATCH_CHANGED}"
VALUE_BET = (
    "match_id strategy model market selection line side bookmaker odds commission probability "
    "fair_odds limit_odds margin edge wanted_share bank_share stake priced_at is_own "
    "net_odds model_home_rate model_away_rate may_be_news"
).split()
GAME = ("match_id", "strategy", "competition", "season", "match_date", "is_played")
PAST_BETS = "from value_bets anti join (from decisions where is_open) using (match_id)"
SEASONS_AT_ONCE = 4
RUNS = {"book": pl.String, "ran_at": pl.Datetime}


@asset(
    "bets",
    queries=[PRICES, OFFERS, LATE_OFFERS, MARKET_PRICES],
    key=["match_id", "strategy", "market"],
    also=["strategy_games", "no_model_bets"],
    uses=["betting_settings"],
)
def value_bets(build: Build) -> None:
    """Each strategy's selections, past ones too: the prices that beat its model's by enough.

    A stake here is from the starting bank, before anything is held back or cut for the other bets
    on its match. With it come `strategy_games`, the matches that each strategy could have bet on,
    and `no_model_bets`.
    """
    db = build.db
    db.stash("bettable_matches")
    db.stash("named_elevens")
    so_far = ["fixture_prices", "odds", "market_prices", "named_elevens"]
    with build.changed_seasons(
        "value_bets/seasons", "bettable_matches", so_far, build.facts["betting_settings"]
    ) as seasons:
        # A few seasons at a time, since every season's prices together take gigabytes.
        for first in range(0, len(seasons) or 1, SEASONS_AT_ONCE):
            db.stash_changed("season", seasons[first : first + SEASONS_AT_ONCE])
            _select_in_changed(build)


def _select_in_changed(build: Build) -> None:
    db, settings = build.db, build.settings
    odds = f"from main.odds semi join (from matches where {CHANGED}) using (match_id)"
    db.stash("offers", db.expanded(query_file("offers").sql, odds=odds))
    selections, games = zip(*(selected(build, name) for name in settings.strategies), strict=True)
    best, own = (
        _offers(build, OFFERS, list(BOOKS), firms, own_too=False)
        for firms in (["Best price"], settings.own_firms)
    )
    db.replace("value_bets", pl.concat(selections), MATCH_CHANGED)
    db.replace("strategy_games", pl.concat(games), MATCH_CHANGED)
    yardstick = no_model_bets(best, own, db.query(MARKET_PRICES))
    db.replace("no_model_bets", yardstick, MATCH_CHANGED)


def selected(build: Build, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A strategy's selections in the changed seasons, and the matches that it could have bet on."""
    settings, strategy = build.settings, build.settings.strategies[name]
    prices = build.db.query(PRICES, model=strategy.model).with_columns(strategy=pl.lit(name))
    sql = LATE_OFFERS if strategy.model == KNOWS_THE_ELEVENS else OFFERS
    offers = _offers(build, sql, strategy.markets, settings.bookmakers_of(strategy), own_too=True)
    games = within_filters(prices, strategy).join(offers, on="match_id", how="semi").select(GAME)
    wanted = with_wanted_share(select_bets(prices.filter("takes_bets"), offers, strategy), strategy)
    return stake(wanted, strategy, settings.bank).select(VALUE_BET), games


def _offers(
    build: Build, sql: str, markets: Sequence[str], firms: list[str], *, own_too: bool
) -> pl.DataFrame:
    """The changed seasons' prices, each with its firm's commission."""
    firms = firms_among(firms, build.db.column("select distinct bookmaker from offers"))
    offers = build.db.query(sql, markets=markets, firms=firms, own_too=own_too)
    rates = {firm: build.settings.commission_at(firm) for firm in offers["bookmaker"].unique()}
    commission = pl.col("bookmaker").replace_strict(rates, default=0.0, return_dtype=pl.Float64)
    return offers.with_columns(commission=commission)


@asset(
    "bets",
    queries=["from candidates", bookkeeping.OUTCOMES, MARKET_PRICES, "from club_names"],
    key=["bet_id"],
    also=["journal_runs", "new_bets", "open_selections", "transfers", "balances", "journal_size"],
    uses=["run_id", "as_of", "betting_settings"],
)
def ledger(build: Build) -> None:
    """Every bet of every book, settled on the 90-minute score. Books are never added together.

    It replays the back-test and settles the journal's bets. `weekly` and `refresh` record new ones.
    With it come the user's own `transfers`, and `balances` at each firm.
    """
    _keep_journal(build)
    build.db.stash("past_bets", PAST_BETS)
    build.db.stash("past_prices", "from market_prices semi join past_bets using (match_id)")
    so_far = ["matches", "abandonments", "past_prices", "match_news"]
    with build.changed_seasons(
        "ledger/backtest", "past_bets", so_far, build.facts["betting_settings"]
    ) as seasons:
        if seasons:
            build.db.replace("ledger", replayed(build), f"book = 'backtest' and {CHANGED}")


def replayed(build: Build) -> pl.DataFrame:
    """The back-test's ledger for the `past_bets` of the changed seasons."""
    db, settings = build.db, build.settings
    candidates = db.query(
        db.expanded("from candidates", chosen=f"from past_bets where {MATCH_CHANGED}")
    ).with_columns(void_if_moved_days=settings.journal.void_if_moved_days)
    book = db.query(f"from ledger where book = 'backtest' and not {CHANGED}")
    outcomes = db.query(f"from outcomes where {MATCH_CHANGED}")
    bets = replay(candidates, outcomes, book, settings.strategies, settings.bank)
    profits = dict(book.group_by("strategy").agg(pl.col("profit").sum()).rows())
    banks = settings.bank + pl.col("strategy").replace_strict(profits, default=0.0)
    return ledger_rows(bets, db.query(MARKET_PRICES), banks)


def _keep_journal(build: Build) -> None:
    db, settings, book = build.db, build.settings, build.facts["book"]
    # Read afresh, because a match may have kicked off while the build ran.
    now = build.as_of or clock.now()

    def ledger_of(entries: list[bookkeeping.Entry]) -> pl.DataFrame:
        prices = bookkeeping.prices_for(entries, db)
        return ledger_rows(bookkeeping.entry_frame(entries), prices, pl.lit(settings.bank))

    new = []
    with Journal.open(build.home) as journal:
        entries = [
            entry
            for name in ("paper", "replay")
            for entry in bookkeeping.entries_of(journal, name, build.as_of)
        ]
        settled = bookkeeping.settle(entries, db, placed_by=now)
        # A look at the past writes verdicts to the replay book alone.
        kept = [entry for entry in settled if not build.as_of or entry.bet.book == "replay"]
        bookkeeping.record_verdicts(journal, kept, now)
        so_far = ledger_of(entries).filter(book=book)
        candidates = db.query("from candidates")
        db.write("private.open_selections", candidates)
        if build.records_bets:
            candidates = candidates.with_columns(decided_at=pl.lit(now))
            bets = place(candidates, so_far, settings.strategies, settings.bank)
            terms = {"book": book, "placed_at": now} | settings.journal.model_dump()
            rows = [
                bet | terms | {"settings": settings.behind(bet["strategy"])}
                for bet in bets.to_dicts()
            ]
            journal.add_run(book, now)
            new = bookkeeping.record_bets(journal, rows)
        runs = journal.runs()
        placed = [entry for entry in entries + new if entry.bet.placed_at <= now]
        db.replace("ledger", ledger_of(placed), "book in ('paper', 'replay')")
        write_real_book(db, journal, is_replay=bool(build.as_of))
    if build.records_bets:
        back_up(build.home, clock.now(), settings.journal.backups)
    db.write("journal_runs", pl.DataFrame(runs, RUNS, orient="row"))
    db.write("private.new_bets", bookkeeping.entry_frame(new).select("bet_id"))


ASSETS = [value_bets, ledger]
