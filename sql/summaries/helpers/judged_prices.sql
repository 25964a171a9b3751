-- Each model's price for each judged match, beside the result and the closing price.
-- slice: true
select
    p.* exclude (home_rating, away_rating),
    m.season,
    m.competition,
    m.match_date,
    m.home_goals,
    m.away_goals,
    c.close_home,
    c.close_draw,
    c.close_away,
    c.close_over
from judged_matches as m
inner join fixture_prices as p on p.match_id = m.match_id
left join market_prices as c on c.match_id = m.match_id
