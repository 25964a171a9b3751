"""What a build did, and `xgbet status`."""

import webbrowser
from typing import Annotated

import typer

from pipeline.betting.holds import held_back
from pipeline.cli.output import Format, FormatOption, Layout, paragraph, show
from pipeline.cli.reading import open_warehouse
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.core.progress import printable, say
from pipeline.storage.warehouse import Warehouse

TOTALS = """
    select
        (select count(*) from match_xg) as matches,
        (select count(*) from match_xg where xg_source = 'commentary') as with_commentary,
        (select count(*) from problems) as problems
"""
NEWLY_UNPRICED = """
    select home_team, away_team, match_date
    from unpriced_matches join matches using (match_id), settings
    where starts_at > (
        select max(ran_at, 2)[2] from journal_runs
        where book = if(as_of is null, 'paper', 'replay') and ran_at <= coalesce(as_of, ran_at)
    )
    order by starts_at, match_id
"""
COVERAGE = """
    select
        competition,
        min(season) as first_season,
        max(match_date) as last_result,
        count(*) as matches,
        count(*) filter (xg_source = 'commentary') as commentary,
        count(*) filter (xg_source = 'provider') as provider,
        count(*) filter (xg_source = 'shots') as shots,
        count(*) filter (xg_source = 'goals') as goals
    from matches join match_xg using (match_id)
    group by competition order by count(*) desc, competition
"""
COVERAGE_TABLE = {
    "": "{competition}",
    "From": "{first_season}",
    "Last result": "{last_result}",
    "Matches": "{matches:,}",
    "Commentary": "{commentary:,}",
    "Provider": "{provider:,}",
    "Shots": "{shots:,}",
    "Goals": "{goals:,}",
}
SOURCES_TABLE: Layout = {
    "Source": "{source}",
    "Asked": "{last_checked_at:%Y-%m-%d %H:%M}",
    "Changed": "{last_changed_at:%Y-%m-%d %H:%M}",
    "Last match": "{latest_match_date}",
    "State": lambda row: f"stale. {row['error'] or ''}" if row["is_stale"] else "",
}
PROBLEMS_OF_EACH_KIND = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")


def built(home: Home) -> None:
    [totals] = Warehouse.open(home).rows(TOTALS)
    matches = count(totals["matches"], "match")
    line = f"Built {matches}, {totals['with_commentary']:,} with commentary xG."
    problems = f" `xgbet status` lists {count(totals['problems'], 'thing')} set aside or to check."
    say(line + (problems if totals["problems"] else ""))


def recorded(home: Home) -> None:
    warehouse = Warehouse.open(home)
    as_of = warehouse.settings()["as_of"]
    [new] = warehouse.column("select count(*) from journal_bets where is_new")
    say(f"Recorded {count(new, 'new bet')} in the {'replay' if as_of else 'paper'} book.")
    unrecorded = warehouse.rows("from selections where bet_id is null")
    for sentence in held_back(unrecorded, as_of or clock.now()):
        say(sentence)
    if unpriced := warehouse.rows(NEWLY_UNPRICED):
        names = ", ".join(f"{row['home_team']} v {row['away_team']}" for row in unpriced[:3])
        say(
            f"{count(len(unpriced), 'match')} kicked off unpriced since the last run, "
            f"such as {names}."
        )


def report(
    browser: Annotated[bool, typer.Option(help="Open it, as well as printing its path.")] = True,
) -> None:
    """Open the latest run's report in a browser.

    Example: xgbet report
    """
    warehouse, home = open_warehouse(), Home.find()
    page = home.report / "index.html"
    if not page.exists():
        from pipeline.report.site import write_report

        write_report(warehouse, home.report)
    print(page)
    if browser:
        webbrowser.open(page.as_uri())


def status(
    everything: Annotated[bool, typer.Option("--all", help="List every problem.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """What the home holds, how fresh it is, and everything that was set aside, with the reason.

    Example: xgbet status --all
    """
    warehouse = open_warehouse()
    problems = warehouse.rows("from problems")
    if form is not Format.TABLE:
        show(problems, form, empty="Nothing was set aside.")
        return
    paragraph(f"{Home.find().root}, built {warehouse.settings()['built_at']:%Y-%m-%d %H:%M}.")
    show(
        warehouse.rows(COVERAGE),
        form,
        COVERAGE_TABLE,
        title="Played matches, and where their xG came from",
        empty="No results yet.",
    )
    show(
        warehouse.rows("from source_freshness"),
        form,
        SOURCES_TABLE,
        title="Sources",
        empty="No sources yet.",
    )
    hidden = 0
    for kind in dict.fromkeys(problem["kind"] for problem in problems):
        found = [problem for problem in problems if problem["kind"] == kind]
        shown = found if everything or kind == "match left out" else found[:PROBLEMS_OF_EACH_KIND]
        hidden += len(found) - len(shown)
        print(f"{kind.capitalize()}: {len(found):,}")
        # Unwrapped, so that a line to add can be copied whole.
        for problem in shown:
            where = " ".join(
                str(problem[part])
                for part in ("competition", "match_date", "subject")
                if problem[part]
            )
            print(printable(f"  {where}\n    {problem['reason']}"))
    print(
        f"\n`xgbet status --all` lists {hidden:,} more."
        if hidden
        else ""
        if problems
        else "Nothing was set aside."
    )
