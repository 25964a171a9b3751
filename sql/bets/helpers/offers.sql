-- The prices that a strategy could take before the close, each beside the market's average.
with early as not materialized (from odds where not is_closing)

select
    o.match_id,
    o.market,
    o.selection,
    o.line,
    o.side,
    o.bookmaker,
    o.odds,
    o.is_own,
    o.known_at as priced_at,
    average.odds as average_odds
from early as o
left join
    (from early where bookmaker = 'Average' and not is_own) as average
    on average.match_id = o.match_id
    and average.market = o.market
    and average.selection = o.selection
    and average.line is not distinct from o.line
-- A played match is priced as of its cut-off, so the model would have hindsight on an older price.
anti join played_matches as m on m.match_id = o.match_id and o.is_own and o.known_at < m.cutoff
