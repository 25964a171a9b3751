-- What the models learn from: every played match with its statistics, xG and market prices.
select
    m.* exclude (kickoff, status, is_corrected, source, home_provider_xg, away_provider_xg),
    x.* exclude (match_id),
    p.* exclude (match_id)
from played_matches as m
inner join match_xg as x on x.match_id = m.match_id
left join market_prices as p on p.match_id = m.match_id
