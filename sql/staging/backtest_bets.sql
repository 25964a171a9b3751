-- The selections on past matches, with their scores. One on an abandoned match is void, even
-- where the league let a score stand.
-- group: bets
-- key: bet_id
select
    concat_ws('-', 'backtest', b.strategy, b.match_id, b.market) as bet_id,
    'backtest' as book,
    b.strategy,
    b.match_id,
    m.competition,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    b.market,
    b.selection,
    b.line,
    b.side,
    b.bookmaker,
    b.odds,
    b.commission,
    b.probability,
    b.stake,
    m.home_goals,
    m.away_goals,
    if(a.match_id is null, 'score', 'void') as verdict,
    if(a.match_id is null, null, 'the match was abandoned') as note
from value_bets as b
inner join matches as m on m.match_id = b.match_id
left join
    abandonments as a
    on a.match_id = m.match_id
    and m.match_date between a.abandoned_from and a.abandoned_to
where m.status in ('played', 'abandoned')
