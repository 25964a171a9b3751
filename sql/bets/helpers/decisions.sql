-- When the bets on each match are decided. That is now for a match still to be played, and the
-- back-test decides just before the cut-off day, knowing only the results before it.
select
    m.*,
    m.status in ('scheduled', 'in_play') as is_open,
    if(is_open, settings.built_at, m.cutoff - interval 1 second) as decided_at,
    if(is_open, date 'infinity', m.cutoff) as results_before,
    -- With no time given, a match may have started at any hour of its day.
    least(
        coalesce(m.kickoff, m.match_date::timestamp), if(m.status = 'in_play', decided_at, null)
    ) as starts_at
from matches as m, settings
where m.status in ('scheduled', 'in_play', 'played', 'abandoned', 'awarded')
