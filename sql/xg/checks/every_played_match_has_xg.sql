-- Every played match has an xG for both sides, and it is not negative.
-- table: match_xg
select m.match_id, x.home_xg, x.away_xg
from played_matches as m
left join match_xg as x on x.match_id = m.match_id
where (x.home_xg >= 0 and x.away_xg >= 0 and isfinite(x.home_xg + x.away_xg)) is not true
