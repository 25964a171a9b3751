-- The fixtures, with the market's current price for each.
select f.*, columns('^early_') from fixtures as f left join market_prices using (match_id)
