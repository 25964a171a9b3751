"""What is worth telling, and in what words.

News is worked out from the warehouse each time. So one that could not be delivered comes up again
with today's price, and stops coming up once it is too late to act on.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from pipeline.alerts.memory import Memory
from pipeline.betting.verdict import PUBLISHED
from pipeline.core.secrets import tag_of
from pipeline.markets.wording import describe
from pipeline.views import status, week
from pipeline.views.following import Following
from pipeline.views.rows import Database, Row

NEW, GONE, SETTLED, TROUBLE = "new selections", "prices gone", "bets settled", "needs attention"
# Trouble that lasts is told again after this long.
REMIND_AFTER = timedelta(days=1)
# A failed download, as both a run's message and `source_freshness` word it.
DOWNLOAD_ERROR = re.compile(r"^[a-z-]+: [^;\n]+", re.MULTILINE)
BETS = """
    select l.*, m.kickoff, coalesce(m.kickoff, l.match_date) > $now as is_to_come
    from ledger as l left join matches as m using (match_id)
    where book in ('paper', 'real') and selection is not null and settled_by is distinct from 'you'
    order by l.match_date, m.kickoff, placed_at, bet_id
"""


class News(NamedTuple):
    key: str
    heading: str
    text: str


def alerting_strategies(records: list[Row], strategies: Sequence[str]) -> list[str]:
    """Those not expected to lose. The published method has lost, so it must first prove itself."""
    records = [row for row in records if row["book"] in ("backtest", "paper")]
    losing = {row["strategy"] for row in records if row["expect_losses"]}
    proven = {row["strategy"] for row in records if row["shows_edge"] or row["beats_the_close"]}
    return [name for name in strategies if name not in losing | ({PUBLISHED} - proven)]


def about_bets(
    db: Database, strategies: Sequence[str], memory: Memory, now: datetime
) -> Iterator[News]:
    """A bet is followed up only if it was told of, so that old ones never flood a new address."""
    selections = {row["bet_id"]: row for row in week.selections(db, now)}
    for bet in db.rows(BETS, now=now):
        # A journal that was restored from a backup gives its numbers out again.
        key = f"{bet['bet_id']} {bet['placed_at']:%Y%m%d%H%M%S}"
        if bet["status"] != "open":
            if key in memory.told and bet["status"] != "cancelled":
                yield News(f"{key} {bet['status']}", SETTLED, _settlement(bet))
        elif bet["book"] == "real":
            # The user entered it, so they know of it.
            memory.told.setdefault(key, now.isoformat())
        elif bet["is_to_come"] and bet["strategy"] in strategies:
            offer = _offer(bet, selections.get(bet["bet_id"]))
            if offer and not offer["held"]:
                yield News(key, NEW, _selection(offer))
            # A message that was not seen to arrive may still have done so.
            elif key in memory.told or key in memory.tried:
                yield News(f"{key} gone", GONE, _gone(bet, offer))


def about_sources(db: Database) -> Iterator[News]:
    for row in (row for row in status.freshness(db) if row["is_stale"]):
        cause = row["error"] or "Nothing has come for over a week. Run `xgbet run`."
        key = trouble_key(f"{row['source']}: {cause}")
        yield News(key, TROUBLE, f"{row['name']}: the data is stale. {cause}")
    if stopped := Following.of(db).warning():
        advice = "The report's Data page says how to mend it."
        yield News(trouble_key(stopped), TROUBLE, f"{stopped} {advice}")


def about_failures(memory: Memory) -> Iterator[News]:
    for key, (at, message) in memory.failures.items():
        yield News(
            key, TROUBLE, f"A run failed on {datetime.fromisoformat(at):%a %H:%M}. {message}"
        )


def trouble_key(message: str) -> str:
    """The same for the same trouble, whatever its times and counts, and whichever way it comes."""
    download = DOWNLOAD_ERROR.search(message)
    return "trouble " + tag_of(re.sub(r"\d+", "", download[0] if download else message))


def is_untold(news: News, memory: Memory, now: datetime) -> bool:
    told_at = memory.told.get(news.key)
    if told_at and news.heading == TROUBLE:
        return abs(now - datetime.fromisoformat(told_at)) >= REMIND_AFTER
    return told_at is None


def _offer(bet: Row, selection: Row | None) -> Row | None:
    """Today's selection in the bet's market, if it is still the same bet."""
    same = selection and all(selection[key] == bet[key] for key in ("selection", "line", "side"))
    return selection if same else None


def _selection(offer: Row) -> str:
    terms = "Take {limit_odds:.2f} or more. Stake {stake:.2f}."
    if offer["side"] == "lay":
        terms = "Lay at {limit_odds:.2f} or less. Stake {stake:.2f}, risking {at_risk:.2f}."
    return _lines(offer, f"{_price(offer)}. {terms.format_map(offer)}")


def _gone(bet: Row, offer: Row | None) -> str:
    why = f"is held back: {offer['held']}" if offer else "has gone, or is no longer value"
    return _lines(bet, f"{_price(bet)} {why}. If you have not taken it, leave it.")


def _settlement(bet: Row) -> str:
    score = "" if bet["home_goals"] is None else " ({home_goals}-{away_goals})".format_map(bet)
    note = f" ({bet['note']})" if bet["note"] else ""
    outcome = f"{bet['status'].replace('_', ' ')}{score}{note}, {bet['profit']:+.2f}"
    return _lines(bet, f"{_price(bet)}: {outcome}.")


def _price(bet: Row) -> str:
    return f"{describe(bet)} at {bet['odds']:.2f} with {bet['bookmaker']}"


def _lines(bet: Row, news: str) -> str:
    """Two lines, whatever a name holds."""
    day = f"{bet['kickoff']:%a %H:%M}" if bet["kickoff"] else f"{bet['match_date']:%a %d %b}"
    match = "{home_team} v {away_team}, {0} ({strategy}, {bet_id})".format(day, **bet)
    return "\n".join(" ".join(line.split()) for line in (match, news))
