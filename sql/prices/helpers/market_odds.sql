-- The market's view of each match, one row a market. The early price is the average; the closing
-- price is Pinnacle's, else the average. A handicap's line is the home side's.
with
    books as (
        select
            match_id,
            market,
            is_closing,
            bookmaker,
            any_value(line) filter (selection in ('home', 'over')) as line,
            any_value(odds) filter (selection in ('home', 'over')) as first_odds,
            any_value(odds) filter (selection = 'draw') as draw_odds,
            any_value(odds) filter (selection in ('away', 'under')) as last_odds
        from odds
        where
            not is_own
            and (
                bookmaker = 'Average'
                or is_closing
                and bookmaker = 'Pinnacle'
                or not is_closing
                and bookmaker not in (select bookmaker from bookmakers where kind != 'bookmaker')
                and match_id
                not in (select match_id from odds where bookmaker = 'Average' and not is_closing)
            )
        group by match_id, market, is_closing, bookmaker
        having count(*) = case when market = 'match_odds' then 3 else 2 end
    ),

    -- Early files give no average, so theirs is the mean of the firms that quote the commonest
    -- line.
    means as (
        select
            match_id,
            market,
            is_closing,
            line,
            is_closing and bookmaker = 'Pinnacle' as is_pinnacle,
            count(*) as firms,
            round(avg(first_odds), 6) as first_odds,
            round(avg(draw_odds), 6) as draw_odds,
            round(avg(last_odds), 6) as last_odds
        from books
        group by all
    )

select match_id, market, is_closing, line, first_odds, draw_odds, last_odds
from means
qualify
    row_number() over (
        partition by match_id, market, is_closing order by is_pinnacle desc, firms desc, line
    ) = 1
