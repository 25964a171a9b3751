-- The value bets to be decided on. The back-test puts past ones in their place.
from value_bets where match_id in (select match_id from decisions where is_open)
