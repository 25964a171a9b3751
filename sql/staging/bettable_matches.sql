-- The matches that strategies may bet on: those of a followed division that has a recent result.
-- group: bets
-- key: match_id
with firsts as (
    select competition, season[:4]::integer as year, min(match_date) as first_result
    from matches
    where status = 'played'
    group by all
)

select m.match_id, m.cutoff, m.status
from matches as m
cross join settings
semi join firsts
    on firsts.competition = m.competition
    and m.season[:4]::integer - firsts.year in (0, 1)
    and firsts.first_result < m.cutoff
where list_contains(settings.bet_on, m.competition)
