-- Each price's home, draw and away probabilities are valid and sum to one.
-- table: fixture_prices
select match_id, model, p_home, p_draw, p_away
from fixture_prices
where (least(p_home, p_draw, p_away) >= 0 and abs(p_home + p_draw + p_away - 1) < 1e-9) is not true
