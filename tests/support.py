"""A user with a home, and the invented clubs, players and files that the tests give them."""

import base64
import csv
import gzip
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import permutations
from typing import NamedTuple

import pytest
from markupsafe import Markup
from typer.main import get_command
from typer.testing import CliRunner

from pipeline.cli import jobs
from pipeline.cli.main import app
from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.core.files import write_atomically
from pipeline.core.home import Home
from pipeline.definitions import defs
from pipeline.defs import raw, refresh
from pipeline.defs.connections import kept_open
from pipeline.defs.graph import OWNERS, tables_read
from pipeline.defs.instance import open_instance, register_seasons
from pipeline.defs.run import Options
from pipeline.defs.triggers import run_config
from pipeline.report.addresses import link
from pipeline.report.document import document
from pipeline.storage.build import BuildDatabase
from pipeline.storage.warehouse import Warehouse

# Made once, since `CliRunner.invoke` would read every command's signature again on each call.
XGBET = get_command(app)
# The asset that each of these commands shows.
SHOWN_BY = {
    "bets": "selections",
    "ledger": "ledger",
    "players": "player_xg",
    "status": "problems",
    "table": "league_tables",
}
# The assets that the latest build without Dagster computed.
COMPUTED = []
CLUBS = ("Northby", "Southam", "Eastwick", "Westmere")
SEASON_HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,B365H,B365D,B365A"
FIXTURES_HEADER = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A"


class Printed(NamedTuple):
    stdout: str
    stderr: str
    # Both, in the order in which they were written.
    output: str


@dataclass
class User:
    """Types commands, in this process."""

    home: Home
    # Assets that builds leave empty, so that a query of one would prove nothing.
    unbuilt = frozenset()

    def write(self, name, content):
        path = self.home.root.parent / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def set(self, name, text):
        self.home.root.mkdir(exist_ok=True)
        (self.home.root / name).write_text(text)

    def types(self, *words):
        environment = {"XGBET_HOME": str(self.home.root), "COLUMNS": "80"}
        with CliRunner().isolation(env=environment) as streams:
            with pytest.raises(SystemExit) as exited:
                XGBET.main(list(map(str, words)), prog_name="xgbet")
            sys.stdout.flush()
            sys.stderr.flush()
            printed = Printed(*(one.getvalue().decode().replace("\r\n", "\n") for one in streams))
        assert not exited.value.code, printed.output
        return printed

    def is_refused(self, *words):
        try:
            self.types(*words)
        except XgbetError as error:
            return str(error)
        raise AssertionError("the command succeeded")

    def imports(self, *contents, options=()):
        number = len(list((self.home.root.parent / "files").glob("*")))
        paths = [self.write(f"{number + n}.dat", content) for n, content in enumerate(contents)]
        return self.types("import", *paths, *options)

    def archives(self, *contents, as_of=None):
        return self.imports(
            *contents, options=["--no-build", *(["--as-of", as_of] if as_of else [])]
        )

    def runs(self, as_of=None):
        return self.types("run", "--offline", *(["--as-of", as_of] if as_of else []))

    def sees(self, *words):
        assert SHOWN_BY.get(words[0]) not in self.unbuilt
        return json.loads(self.types(*words, "--format", "json").stdout)

    def rows(self, sql, **parameters):
        assert self.unbuilt.isdisjoint(map(OWNERS.get, tables_read(sql)))
        return Warehouse.open(self.home).query(sql, **parameters).rows()

    def private_rows(self, sql):
        with BuildDatabase.open(self.home) as db:
            return db.query(sql).rows()

    def problems(self, kind):
        return [problem["reason"] for problem in self.sees("status") if problem["kind"] == kind]


def in_a_process(home, *words, **options):
    """The command, started as a user starts it."""
    environment = os.environ | {"XGBET_HOME": str(home.root)}
    command = [sys.executable, "-m", "pipeline", *map(str, words)]
    return subprocess.Popen(
        command,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **options,
    )


def finished(process):
    output, _ = process.communicate(timeout=400)
    assert process.returncode == 0, output
    return output


run_with_dagster = jobs._run


def run_without_dagster(home, job, seasons, **options):
    """The same steps and checks, without Dagster's bookkeeping or the report."""
    config = run_config(job, options)["resources"]["options"]["config"]
    errors, COMPUTED[:] = refresh.download_and_build(
        home, Options(**config), raw.RAW, clock.seasons_between(*seasons)
    )
    return raw.advice(errors) if errors else None


def launch(user, job="weekly", seasons=("2024-25", "2024-25"), **options):
    """A run as the Dagster UI would launch it. `job` is a job's name or a selection of assets."""
    with kept_open(), open_instance(user.home) as instance:
        definition = defs.resolve_job_def(job if isinstance(job, str) else "backfill")
        if not isinstance(job, str):
            options["asset_selection"] = sorted(job.resolve(defs.resolve_asset_graph()))
        return definition.execute_in_process(
            instance=instance,
            tags=register_seasons(instance, user.home, *seasons),
            raise_on_error=False,
            **options,
        )


def failures(run):
    return {
        event.step_key: event.step_failure_data.user_failure_data.description
        for event in run.get_step_failure_events()
    }


def report_text(home, *address):
    """The words of one page of a home's report, without a browser."""
    packed = re.search(r'id="pages" type="text/plain">([^<]+)', document(Warehouse.open(home)))[1]
    _, page = json.loads(gzip.decompress(base64.b64decode(packed)))[link(*address)]
    return Markup(page).striptags()


def write_report(db, folder):
    write_atomically(path := folder / "index.html", document(db))
    return path


def result(day, home, away, score=(1, 0), shots=(12, 9, 4, 3), odds=(2.1, 3.4, 3.6), division="E0"):
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return ",".join(
        map(str, (division, f"{day:%d/%m/%Y}", "15:00", home, away, *score, *shots, *odds))
    )


def results(*rows):
    return "\n".join([SEASON_HEADER, *rows, ""])


def fixture(day, home, away, odds=(6.0, 4.0, 1.5), division="E0"):
    return ",".join(
        map(str, (division, f"{date.fromisoformat(day):%d/%m/%Y}", "15:00", home, away, *odds))
    )


def fixtures(*rows):
    return "\n".join([FIXTURES_HEADER, *rows, ""])


def season(first_day="2024-08-17", clubs=CLUBS, division="E0", days_apart=7):
    """Every club hosts every other, one match at a time."""
    return [
        result(
            date.fromisoformat(first_day) + timedelta(days_apart * n),
            *pair,
            score=(n % 3, n % 2),
            shots=(9 + n % 5, 7 + n % 4, 3 + n % 3, 2 + n % 2),
            division=division,
        )
        for n, pair in enumerate(permutations(clubs, 2))
    ]


def miss(club, player="Al Reed", shot="right footed shot from outside the box"):
    return f"Attempt missed. {player} ({club}) {shot} misses to the left."


def goal(club, score, player="Al Reed", shot="left footed shot from the centre of the box"):
    return f"Goal! {score}. {player} ({club}) {shot} to the bottom left corner."


def match_lines(home="Northby Town", away="Southam Rovers", score=(1, 0), shots=(12, 9)):
    """A whole commentary, as (minute, text), in which the home side scores first."""
    texts = [miss(home)] * (shots[0] - score[0]) + [miss(away, "Jo Kay")] * (shots[1] - score[1])
    texts += [goal(home, f"{home} {n + 1}, {away} 0") for n in range(score[0])]
    texts += [goal(away, f"{home} {score[0]}, {away} {n + 1}", "Jo Kay") for n in range(score[1])]
    final = f"{home} {score[0]}, {away} {score[1]}."
    timed = [(f"{2 * n + 1}'", text) for n, text in enumerate(texts)]
    return [
        ("", "First Half begins."),
        *timed,
        ("90'+4'", f"Second Half ends, {final}"),
        ("", f"Match ends, {final}"),
    ]


def commentary_csv(lines, day="2024-08-17", home="Northby", away="Southam", competition="E0"):
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["competition", "date", "home_team", "away_team", "minute", "text"])
    writer.writerows([competition, day, home, away, *line] for line in lines)
    return text.getvalue()
