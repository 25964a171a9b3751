-- What became of each match, as far as is known. Bets are voided and settled on this.
select
    m.match_id,
    m.match_date as played_on,
    m.home_goals,
    m.away_goals,
    m.status = 'awarded' as was_awarded,
    a.* exclude (match_id)
from matches as m
left join abandonments as a on a.match_id = m.match_id
