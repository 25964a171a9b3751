"""How a forecast is scored against the result."""

import duckdb
import pytest

from pipeline.storage.warehouse import Database

JUDGED = """
    select 'm' as model, 'id' as match_id, '2024-25' as season, 'E0' as competition,
        date '2024-08-17' as match_date, 1 as home_goals, 0 as away_goals,
        $home as p_home, 0.2 as p_draw, $away as p_away, 0.5 as p_over,
        p_home as close_home, p_draw as close_draw, p_away as close_away, p_over as close_over,
        1.3 as home_rate, 1.3 as away_rate, 1 as likeliest_home_goals, 1 as likeliest_away_goals
"""


@pytest.mark.parametrize(
    ("home", "away", "credit"), [(0.5, 0.3, 1), (0.4, 0.4, 0.5), (0.3, 0.5, 0)]
)
def test_joint_favourites_share_the_credit_for_a_home_win(home, away, credit):
    db = Database(duckdb.connect())
    [row] = db.rows(db.expanded("from match_scores", judged_prices=JUDGED), home=home, away=away)
    assert (row["called_result"], row["closing_called_result"]) == (credit, credit)
