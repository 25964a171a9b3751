-- Each bookmaker's prices for each match: a season file's if there is one, else the latest.
-- Prices that cannot be true are left out, and `problems` lists them.
-- `market_prices` comes with it, and holds the market's fair probabilities, early and at the close.
with
    -- Most matches are quoted once, and need no choosing.
    counted as (
        select *, count(*) over (partition by match_id, is_own) > 1 or is_own as has_rivals
        from quotes
    ),

    offers as not materialized (
        select q.match_id, o.* exclude (sighting_id), q.is_own, q.known_at, q.recency, q.has_rivals
        from source_odds as o
        inner join counted as q on q.sighting_id = o.sighting_id
        -- football-data says that its Pinnacle prices have been out of date since this day.
        where q.is_own or o.bookmaker != 'Pinnacle' or q.match_date < date '2025-07-23'
    ),

    latest as (
        select
            * replace (
                -- A file that repeats a price does not make it any fresher.
                min(known_at) over (
                    partition by match_id, is_own, bookmaker, market, selection, line, side, odds
                ) as known_at
            )
        from offers
        where has_rivals
        -- A publisher replaces a whole market, whose line may move. A user replaces single prices.
        qualify
            recency = max(recency) over (
                partition by
                    match_id,
                    is_own,
                    bookmaker,
                    is_closing,
                    market,
                    case when is_own then (selection, line, side) end
            )
    ),

    chosen as (
        select *
        from offers
        where not has_rivals
        union all
        select *
        from latest
    )

select match_id, bookmaker, is_closing, market, selection, line, side, odds, is_own, known_at
from chosen
