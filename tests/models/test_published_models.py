"""What goal_ratio, zones, elo, maher and dixon_coles all promise, and each one's own arithmetic."""

from datetime import date, timedelta
from itertools import permutations
from math import exp, lgamma, log

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from scipy.optimize import minimize

from pipeline.core.errors import XgbetError
from pipeline.markets.scores import MAX_RATE
from pipeline.models.dixon_coles import DixonColes
from pipeline.models.elo import Elo
from pipeline.models.goal_ratio import GoalRatio
from pipeline.models.maher import Maher
from pipeline.models.zones import Zones

MODELS = [GoalRatio(), Zones(), Elo(), Maher(), DixonColes(), DixonColes(fit_on="xg")]
every_model = pytest.mark.parametrize(
    "model", MODELS, ids=lambda model: type(model).__name__ + getattr(model, "fit_on", "")
)
SIDES = ("home", "away")
ZONE_SHARES = {"six_yard": 0.2, "box": 0.6, "outside": 0.2, "penalty": 0.0}
OPENING = date(2020, 8, 7)
FIXTURE = ["match_id", "competition", "tier", "season", "stage", "match_date", "cutoff"]
FIXTURE += ["home_team", "away_team"]


def matches(rows, tier=1, opening=OPENING):
    """A history from (week, home, away, home goals, away goals). Other measures follow goals."""
    schema = {"week": int, "home_team": str, "away_team": str, "home_goals": int, "away_goals": int}
    day = pl.lit(opening) + pl.duration(weeks="week")
    frame = pl.DataFrame(rows, schema, orient="row").with_columns(
        match_id=pl.format(f"{tier} {opening} {{}}", pl.int_range(pl.len())),
        competition=pl.lit(f"L{tier}"),
        tier=tier,
        season=pl.lit(f"{opening.year}-{opening.year - 1999}"),
        stage=pl.lit("league"),
        match_date=day,
        cutoff=day,
    )
    for side in SIDES:
        goals = pl.col(f"{side}_goals")
        measures = {"xg": 0.7 * goals + 0.37, "shots": 8 + 3 * goals, "on_target": 2 + goals}
        measures["corners"] = 4 + goals
        measures |= {f"{zone}_xg": share * measures["xg"] for zone, share in ZONE_SHARES.items()}
        frame = frame.with_columns(**{f"{side}_{name}": x for name, x in measures.items()})
    return frame.sort("match_date", "match_id")


def season(clubs, seed, **where):
    """Each pair meets twice at each ground. Earlier letters are better."""
    random = np.random.default_rng(seed)
    pairs = random.permutation(list(permutations(clubs, 2)) * 2).tolist()
    leads = [0.08 * (ord(away) - ord(home)) for home, away in pairs]
    rows = [
        (index // 4, *pair, *random.poisson([1.6 * exp(lead), 1.2 / exp(lead)]).tolist())
        for index, (pair, lead) in enumerate(zip(pairs, leads, strict=True))
    ]
    return matches(rows, **where)


@pytest.fixture(scope="module")
def pyramid():
    """Two divisions for two seasons. H and I change places, and Q replaces P."""
    later = date(2021, 8, 6)
    seasons = [season("ABCDEFGH", 1), season("IJKLMNOP", 2, tier=2)]
    seasons += [season("ABCDEFGI", 3, opening=later), season("HJKLMNOQ", 4, tier=2, opening=later)]
    return pl.concat(seasons).sort("match_date", "match_id")


def next_fixture(history, home, away, **changes):
    day = history["match_date"].max() + timedelta(days=7)
    fixture = history.filter(tier=1).tail(1).select(FIXTURE)
    values = {"home_team": home, "away_team": away, "match_date": day, "cutoff": day} | changes
    return fixture.with_columns(**{k: pl.lit(v, fixture.schema[k]) for k, v in values.items()})


def price(model, history, home, away, **changes):
    priced = model.rates(history, next_fixture(history, home, away, **changes))
    return priced["home_rate", "away_rate"].row(0) if len(priced) else None


def assert_valid(priced):
    rates = priced["home_rate", "away_rate"].to_numpy()
    assert ((rates > 0) & (rates <= MAX_RATE)).all()
    if "rho" in priced:
        rho = priced["rho"].to_numpy()
        assert (rho * rates.prod(axis=1) <= 1 + 1e-12).all()
        assert (rho * rates.max(axis=1) >= -1 - 1e-12).all()


def assert_same(one, other, tolerance):
    assert_frame_equal(one.sort("match_id"), other.sort("match_id"), rel_tol=0, abs_tol=tolerance)


@every_model
def test_a_price_is_the_same_alone_and_without_later_matches(model, pyramid):
    everything = model.rates(pyramid, pyramid.select(FIXTURE))
    assert_valid(everything)
    for cutoff in pyramid["cutoff"].unique().sort()[2::9]:
        fixtures = pyramid.filter(cutoff=cutoff).select(FIXTURE).reverse().head(3)
        alone = model.rates(pyramid.filter(pl.col("match_date") < cutoff), fixtures)
        together = everything.join(fixtures, on="match_id", how="semi")
        assert_same(alone, together, 2e-6 if isinstance(model, Maher) else 1e-9)


@every_model
def test_a_promoted_club_is_priced_from_its_first_match(model, pyramid):
    promoted = pyramid.filter((pl.col("home_team") == "I") | (pl.col("away_team") == "I"), tier=1)
    assert len(model.rates(pyramid, promoted.select(FIXTURE))) == len(promoted)


@every_model
def test_only_zones_declines_a_club_with_no_history(model, pyramid):
    assert (price(model, pyramid, "A", "new") is None) == isinstance(model, Zones)


@every_model
def test_the_better_club_is_favoured_and_so_is_the_host(model, pyramid):
    strong, weak = price(model, pyramid, "A", "G")
    assert strong > weak
    assert strong > price(model, pyramid, "G", "A")[1]


@every_model
def test_four_rounds_with_a_club_yet_to_score_give_sober_prices(model):
    rounds = [(week, "A", "BCD"[week % 3], 0, 2) for week in range(4)]
    rounds += [(week, "CDB"[week % 3], "DBC"[week % 3], 2, 1) for week in range(4)]
    blank, opponent = price(model, matches(rounds), "A", "B")
    assert 0.4 < blank < opponent < 3


@every_model
def test_no_history_and_no_fixtures_are_no_error(model, pyramid):
    fixtures = pyramid.select(FIXTURE).head(3)
    assert_valid(model.rates(pyramid.clear(), fixtures))
    assert model.rates(pyramid, fixtures.clear()).is_empty()


@every_model
def test_cup_ties_teach_nothing_and_a_non_league_club_is_declined(model, pyramid):
    cup = pyramid.tail(1).with_columns(
        stage=pl.lit("cup"), tier=None, home_goals=pl.lit(9, pl.Int64)
    )
    with_cup = pl.concat([pyramid, cup], how="vertical_relaxed")
    assert price(model, with_cup, "A", "B") == pytest.approx(price(model, pyramid, "A", "B"))
    assert price(model, pyramid, "A", "new", stage="cup", tier=None, competition="cup") is None


@every_model
def test_a_pairing_across_divisions_is_priced_only_on_a_common_scale(model, pyramid):
    rates = price(model, pyramid, "D", "M")
    if isinstance(model, GoalRatio | Zones):
        assert rates is None
    else:
        assert rates[0] > 1.5 * rates[1]


@every_model
@settings(derandomize=True, database=None, deadline=None, max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(list(permutations("ABCD", 2))),
            *[st.sampled_from([0, 0, 1, 1, 2, 14])] * 2,
        ),
        min_size=1,
        max_size=30,
    ),
    st.integers(1, 5),
)
def test_any_results_give_valid_prices(model, results, repeats):
    rows = [(week, *pair, *score) for week, (pair, *score) in enumerate(results * repeats)]
    history = matches(rows)
    assert_valid(model.rates(history, history.select(FIXTURE)))
    assert price(model, history, *results[-1][0]) is not None


def test_goal_ratio_multiplies_the_two_ratios_and_the_mean():
    scores = [("A", "B", 3, 1), ("B", "C", 1, 1), ("C", "A", 2, 4)] * 10
    history = matches([(week, *score) for week, score in enumerate(scores)])
    # The means are 2 and 2. A scores 3 and concedes 1 at home; C scores 1 and concedes 1 away.
    assert price(GoalRatio(), history, "A", "C") == pytest.approx((1.5 * 0.5 * 2, 0.5 * 0.5 * 2))
    assert price(GoalRatio(min_matches=20), history, "A", "new") == pytest.approx((2.5, 1.5))


def test_goal_ratio_forgets_seasons_outside_its_period(pyramid):
    latest = price(GoalRatio(), pyramid.filter(season="2021-22"), "A", "B")
    assert price(GoalRatio(seasons=1), pyramid, "A", "B") == pytest.approx(latest)
    assert price(GoalRatio(seasons=2), pyramid, "A", "B") != pytest.approx(latest)


def test_zones_meets_each_attack_with_the_same_zone_of_the_defence():
    history = matches([(0, "A", "B", 1, 1), (0, "C", "D", 1, 1)] * 100).sort("home_team")
    nothing = {f"{side}_{zone}_xg": 0.0 for side in SIDES for zone in ZONE_SHARES}
    a_hosts = pl.col("home_team") == "A"
    history = history.with_columns(**nothing).with_columns(
        home_box_xg=pl.when(a_hosts).then(2.0).otherwise(1.0),
        away_box_xg=0.5,
        home_outside_xg=pl.when(a_hosts).then(0.8).otherwise(0.0),
    )
    # The box's mean is 1. D concedes nothing from outside it, so A's long shots count for nothing.
    assert price(Zones(), history, "A", "D") == pytest.approx((2 * 1 / 1, 0.5 * 0.5 / 1))


def test_zones_declines_without_attempts(pyramid):
    blank = {f"{side}_{zone}_xg": pl.lit(None, float) for side in SIDES for zone in ZONE_SHARES}
    assert Zones().rates(pyramid.with_columns(**blank), pyramid.select(FIXTURE)).is_empty()


def after_one_more_match(history, opponent, goals, shots):
    """D's next goal rate under `elo`, after winning at home."""
    match = matches([(40, "D", opponent, goals, 0)], opening=date(2021, 8, 6)).with_columns(
        home_shots=shots, home_on_target=shots // 3, home_corners=shots // 3
    )
    return price(Elo(), pl.concat([history, match], how="vertical_relaxed"), "D", "E")[0]


def test_elo_discounts_a_rout_against_the_run_of_play(pyramid):
    lucky, earned = (after_one_more_match(pyramid, "C", 4, shots) for shots in (5, 24))
    assert lucky < after_one_more_match(pyramid, "C", 2, 24) < earned


def test_elo_damps_extreme_scores(pyramid):
    one, four, seven = (after_one_more_match(pyramid, "C", goals, 15) for goals in (1, 4, 7))
    assert 0 < seven - four < 0.8 * (four - one)


def test_elo_values_a_performance_more_against_a_strong_opponent(pyramid):
    assert after_one_more_match(pyramid, "A", 2, 15) > after_one_more_match(pyramid, "G", 2, 15)


def test_elo_works_from_goals_alone(pyramid):
    counts = [f"{side}_{name}" for side in SIDES for name in ("shots", "on_target", "corners")]
    goals_only = pyramid.with_columns(**dict.fromkeys(counts, pl.lit(None, pl.Int64)))
    unweighted = Elo(shots_weight=0, on_target_weight=0, corners_weight=0)
    assert price(Elo(), goals_only, "A", "G") == pytest.approx(price(unweighted, pyramid, "A", "G"))


@pytest.mark.parametrize("model", [Maher(), DixonColes(), DixonColes(fit_on="xg")])
def test_the_fit_is_the_maximum_of_the_textbook_likelihood(model):
    history = season("ABCDEF", 5)
    rows, last = history.to_dicts(), history["match_date"].max()

    def log_likelihood(x):
        attack = dict(zip("ABCDEF", [*x[:5], 0], strict=True))
        defence = dict(zip("ABCDEF", x[5:11], strict=True))
        rho, total = x[12] * isinstance(model, DixonColes), 0.0
        for row in rows:
            home = exp(attack[row["home_team"]] + defence[row["away_team"]] + x[11])
            away = exp(attack[row["away_team"]] + defence[row["home_team"]])
            shifts = {(0, 0): -home * away, (0, 1): home, (1, 0): away, (1, 1): -1}
            term = log(max(1 + rho * shifts.get((row["home_goals"], row["away_goals"]), 0), 1e-9))
            for side, rate in zip(SIDES, (home, away), strict=True):
                count = row[f"{side}_{model.fit_on}"]
                term += count * log(rate) - rate - lgamma(count + 1)
            total += term * exp(-model.decay_per_day * (last - row["match_date"]).days)
        return total

    best = minimize(
        lambda x: -log_likelihood(x), np.zeros(13), bounds=[(-2, 2)] * 12 + [(-0.3, 0.3)], tol=1e-12
    )
    # Sixty matches are enough to switch the prior off when five are asked for.
    model = model.model_copy(update={"min_matches": 5})
    fit, x = model.fit(history), best.x
    assert fit.log_likelihood == pytest.approx(-best.fun, abs=1e-6)
    assert (fit.home_advantage, fit.rho) == pytest.approx((exp(x[11]), x[12]), abs=1e-3)
    expected = exp(x[0] + x[6] + x[11]), exp(x[1] + x[5])
    assert fit.rates("A", "B") == pytest.approx(expected, abs=1e-3)
    assert price(model, history, "A", "B") == pytest.approx(fit.rates("A", "B"))


def test_a_fit_takes_bare_results_and_a_cutoff(pyramid):
    top = pyramid.filter(tier=1)
    bare = top.select("match_date", "home_team", "away_team", "home_goals", "away_goals").reverse()
    fit = DixonColes().fit(bare, cutoff=date(2021, 8, 6))
    assert set(fit.attack) == set("ABCDEFGH")
    assert np.prod(list(fit.attack.values())) == pytest.approx(1)
    first_season = price(DixonColes(), top.filter(season="2020-21"), "A", "B")
    assert fit.rates("A", "B") == pytest.approx(first_season)
    with pytest.raises(XgbetError, match="I played none"):
        fit.rates("A", "I")
    with pytest.raises(XgbetError, match="no league matches"):
        DixonColes().fit(bare, cutoff=OPENING)


def test_matches_outside_the_window_are_forgotten(pyramid):
    latest = price(Maher(), pyramid.filter(season="2021-22"), "A", "B")
    assert price(Maher(window_days=300), pyramid, "A", "B") == pytest.approx(latest)
