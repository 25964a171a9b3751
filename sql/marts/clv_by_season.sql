-- Each record's closing-line value by season, beside what no model earns: level stakes on any
-- outcome whose best price is 2-20% above the fair average.
-- group: evaluation
-- key: book, strategy, season
with
    quotes as (
        select
            o.match_id,
            o.selection,
            max(o.odds) filter (o.bookmaker = 'Best price') as best_odds,
            -- After commission, as a strategy's own bets are. The files have one exchange.
            max(
                o.odds - if(o.bookmaker = 'Betfair Exchange', settings.commission * (o.odds - 1), 0)
            ) filter (list_contains(settings.bookmakers, o.bookmaker)) as own_odds
        from odds as o
        cross join settings
        where
            o.market = 'match_odds'
            and not o.is_closing
            and o.side = 'back'
            and o.match_id in (select match_id from judged_matches)
        group by o.match_id, o.selection
    ),

    no_model_bets as (
        select
            m.season,
            q.best_odds,
            q.own_odds,
            case
                q.selection
                when 'home'
                then p.early_home
                when 'draw'
                then p.early_draw
                else p.early_away
            end as early,
            case
                q.selection
                when 'home'
                then p.close_home
                when 'draw'
                then p.close_draw
                else p.close_away
            end as close
        from quotes as q
        inner join matches as m on m.match_id = q.match_id
        inner join market_prices as p on p.match_id = q.match_id
        where q.best_odds * early - 1 between 0.02 and 0.2 and close is not null
    ),

    no_model as (
        select
            coalesce(season, 'all') as season,
            count(*) as bets,
            avg(best_odds * close - 1) as clv_at_best_price,
            avg(own_odds * close - 1) as clv_at_own_bookmakers
        from no_model_bets
        group by rollup (no_model_bets.season)
    ),

    records as (
        select
            book,
            strategy,
            coalesce(season, 'all') as season,
            count(*) as bets,
            sum(profit) / sum(liability) as roi,
            sum(liability * clv) / sum(liability) filter (clv is not null) as clv
        from ledger
        where
            status not in ('open', 'void', 'cancelled')
            and (book != 'backtest' or match_id in (select match_id from judged_matches))
        group by book, strategy, rollup (ledger.season)
    )

select
    records.*,
    no_model.bets as no_model_bets,
    no_model.clv_at_own_bookmakers as no_model_clv,
    no_model.clv_at_best_price as no_model_clv_at_best_price
from records
left join no_model on no_model.season = records.season
order by records.book, records.strategy, records.season
