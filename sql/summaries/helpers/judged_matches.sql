-- The matches that back-tests are judged on: those of the followed divisions, in the seasons that
-- the models were not tuned on. A home with none so late uses all that it has.
select m.*
from played_matches as m, settings
where m.stage = 'league' and list_contains(settings.bet_on, m.competition)
qualify
    m.season >= settings.first_reporting_season
    or max(m.season) over () < settings.first_reporting_season
