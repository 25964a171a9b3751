"""This week's selections, with each strategy's record beside them."""

import json
from collections.abc import Iterator

from pipeline.betting.holds import STARTED, hold_reason
from pipeline.report.page import Page, grouped, link
from pipeline.report.views.sources import freshness
from pipeline.storage.warehouse import Database, Row

COMING = """
    select count(*) as fixtures, count(games.strategy) as priced
    from matches
    left join (from strategy_games where strategy = $strategy) as games using (match_id)
    cross join settings
    where status = 'scheduled' and coalesce(kickoff, match_date + interval 1 day) > built_at
"""


def selections(db: Database) -> list[Row]:
    """Those on matches that have not started. `held` says why one is not to be bet on."""
    now = db.settings()["built_at"]
    rows = db.rows("from selections")
    for row in rows:
        row["held"] = hold_reason(row, now)
        row["lapses_at"] = min(row["starts_at"], row["price_expires_at"])
        row["at_risk"] = row["stake"] * (row["odds"] - 1 if row["side"] == "lay" else 1)
    return [row for row in rows if row["held"] != STARTED]


def pages(db: Database) -> Iterator[Page]:
    settings = db.settings()
    rules = json.loads(settings["all_settings"])["strategies"]
    chosen = grouped(selections(db), "strategy")
    recent = grouped(db.rows("from recent_records"), "strategy")
    kept = grouped(db.rows("from strategy_records where book != 'backtest'"), "strategy")
    whole = {
        row["strategy"]: row for row in db.rows("from strategy_records where book = 'backtest'")
    }
    strategies = [
        {
            "name": name,
            "model": rules[name]["model"],
            "bookmakers": rules[name]["bookmakers"] or settings["bookmakers"],
            "bets": [row for row in chosen[name] if not row["held"]],
            "held": [row for row in chosen[name] if row["held"]],
            "records": recent[name] + kept[name],
            "whole": whole.get(name),
            **db.rows(COMING, strategy=name)[0],
        }
        for name in settings["strategies"]
    ]
    context = {"strategies": strategies, "sources": freshness(db)}
    yield Page(link("week"), "This week", "week.html", context)
