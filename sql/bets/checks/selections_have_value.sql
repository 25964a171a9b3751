-- Every selection has a positive margin and stake, at real odds.
-- table: value_bets
select match_id, strategy, market, odds, margin, stake
from value_bets
where (odds > 1 and margin > 0 and margin < 1 and stake > 0 and isfinite(stake)) is not true
