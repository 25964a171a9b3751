-- Each bet's profit follows from its status, stake and odds, and a match-odds bet's status from
-- the score. This is worked out apart from the code that settles bets.
-- table: ledger
with
    expected as (
        select
            *,
            if(side = 'lay', stake, stake * (odds - 1)) * (1 - commission) as winnings,
            if(side = 'lay', stake * (odds - 1), stake) as risked,
            ['away', 'draw', 'home'][sign(home_goals - away_goals) + 2] as result,
            case status
                when 'won' then winnings
                when 'half_won' then winnings / 2
                when 'half_lost' then - risked / 2
                when 'lost' then - risked
                when 'open' then null
                else 0
            end as due
        from ledger
    )

select bet_id, match_id, status, profit, due
from expected
where
    (profit is null) != (due is null)
    or abs(profit - due) > 1e-6 * greatest(1, stake)
    or abs(liability - risked) > 1e-6 * greatest(1, stake)
    or market = 'match_odds'
    and status in ('won', 'lost')
    and (status = 'won') != ((selection = result) = (side = 'back'))
