-- How each model and the closing price did on each judged match. Distance is the square of how far
-- the model's home chance less its away chance is from the closing price's.
with
    priced as (
        select
            *,
            (home_goals > away_goals)::integer as home_won,
            (home_goals < away_goals)::integer as away_won,
            home_goals + away_goals > 2 as went_over,
            greatest(p_home, p_draw, p_away) as top,
            greatest(close_home, close_draw, close_away) as closing_top,
            2 - sign(home_goals - away_goals) as result
        from judged_prices
    )

select
    model,
    match_id,
    season,
    competition,
    p_home,
    p_draw,
    p_away,
    p_over,
    date_trunc('week', match_date - 1)::date + 1 as week,
    (p_home - p_away - close_home + close_away) ^ 2 as distance,
    ((p_home - home_won) ^ 2 + (p_away - away_won) ^ 2) / 2 as rps,
    ((close_home - home_won) ^ 2 + (close_away - away_won) ^ 2) / 2 as closing_rps,
    - ln(greatest([p_home, p_draw, p_away][result], 1e-12)) as log_loss,
    - ln([close_home, close_draw, close_away][result]) as closing_log_loss,
    (p_over - went_over::integer) ^ 2 - (close_over - went_over::integer) ^ 2 as totals_gap,
    -- Joint favourites share the credit.
    ([p_home, p_draw, p_away][result] = top)::integer
    / len(list_filter([p_home, p_draw, p_away], lambda chance:chance = top)) as called_result,
    ([close_home, close_draw, close_away][result] = closing_top)::integer
    / len(list_filter([close_home, close_draw, close_away], lambda chance:chance = closing_top))
    as closing_called_result,
    (likeliest_home_goals = home_goals and likeliest_away_goals = away_goals)::integer
    as called_score,
    -- Each side's goals are a Poisson count, whose likeliest value is its rate's floor.
    (floor(home_rate) = home_goals)::integer as called_home_goals,
    (floor(away_rate) = away_goals)::integer as called_away_goals
from priced
