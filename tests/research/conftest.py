"""A home of one simulated league, whose settings add models and strategies of the user's."""

import shutil

import pytest
from filelock import FileLock

from pipeline.cli import jobs
from pipeline.core.home import Home
from tests import pyramid
from tests.support import User, run_without_dagster

HEADER = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,B365H,B365D,B365A,AvgH,AvgD,AvgA,PSCH,PSCD,PSCA"
CLUBS = "Ashby Brill Corfe Deal Ewell Frome Goole Hythe Ince Jarrow Keld Looe".split()
IDEAS = """
[models.hasty]
like = "dixon_coles"
decay_per_day = 0.01
[models.short]
like = "rolling"
window = 8
[models.mine]
file = "mine.py"
[models.broken]
file = "broken.py"
[strategies.mine]
model = "mine"
competitions = "E0"
selections = ["home", "draw"]
min_odds = 2.5
[strategies.broken]
model = "broken"
"""
FILES = {
    "mine.py": "def predict(history, fixtures):\n    return fixtures.select('match_id', p_home=0.5, p_draw=0.3, p_away=0.2)\n",
    "broken.py": "def predict(history, fixtures):\n    return 1 / 0\n",
}


def season_file():
    history = pyramid.simulate((2023, 2024), tiers=1, clubs=len(CLUBS)).history
    lines = [HEADER]
    for row in history.to_dicts():
        clubs = [CLUBS[int(row[f"{side}_team"].split("-")[1])] for side in ("home", "away")]
        counts = [
            row[f"{side}_{count}"]
            for count in ("goals", "shots", "on_target")
            for side in ("home", "away")
        ]
        odds = [
            round(1 / (book * row[f"{moment}_{result}"]), 2)
            for moment, book in (("early", 1.01), ("early", 1.04), ("close", 1.02))
            for result in ("home", "draw", "away")
        ]
        lines.append(",".join(map(str, ("E0", row["match_date"], *clubs, *counts, *odds))))
    return "\n".join([*lines, ""])


@pytest.fixture(scope="session")
def inventor(shared_folder):
    user = User(Home(shared_folder / "ideas" / "home"))
    with FileLock(shared_folder / "ideas.lock"), pytest.MonkeyPatch.context() as patch:
        if not user.home.warehouse.exists():
            patch.setattr(jobs, "_run", run_without_dagster)
            user.home.root.mkdir(parents=True, exist_ok=True)
            for name, text in (FILES | {"xgbet.toml": IDEAS}).items():
                user.set(name, text)
            user.imports(season_file())
    return user


@pytest.fixture
def researcher(user, inventor):
    """With a copy of that home, in which no variant has been tried."""
    shutil.copytree(inventor.home.root, user.home.root, symlinks=True)
    return user
