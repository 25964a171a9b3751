-- The matches that back-tests are judged on: those of the followed divisions from 2019-20, since
-- the models were tuned on the seasons before. A home with none so late uses all that it has.
-- group: evaluation
-- key: match_id
with
    followed as (
        select m.match_id, m.season
        from matches as m, settings
        where
            m.status = 'played'
            and m.stage = 'league'
            and list_contains(settings.bet_on, m.competition)
    )

select match_id
from followed
where season >= '2019-20' or (select max(season) from followed) < '2019-20'
