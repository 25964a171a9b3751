-- Each club's ratings by the state-space models before each match, and today. They are on a log
-- scale, compare across a country's divisions, and are higher for a better attack or defence.
-- group: prices
-- key: model, country, team, as_of
with
    prices as not materialized(
        select 'dynamic' as model, *
        from prices_dynamic
        union all by name
        select 'informed' as model, *
        from prices_informed
    ),

    sides as (
        select
            p.model,
            f.country,
            f.home_team as team,
            f.cutoff as as_of,
            f.match_id,
            f.is_what_if,
            f.season,
            f.competition,
            p.home_attack as attack,
            p.home_defence as defence,
            p.home_attack_sd as attack_sd,
            p.home_defence_sd as defence_sd
        from prices as p
        inner join fixtures as f on f.match_id = p.match_id and f.stage = 'league'
        union all
        select
            p.model,
            f.country,
            f.away_team,
            f.cutoff,
            f.match_id,
            f.is_what_if,
            f.season,
            f.competition,
            p.away_attack,
            p.away_defence,
            p.away_attack_sd,
            p.away_defence_sd
        from prices as p
        inner join
            fixtures as f on f.match_id = p.match_id and f.stage = 'league' and not f.is_what_if
    )

select model, country, team, as_of, season, competition, attack, defence, attack_sd, defence_sd
from sides
qualify
    row_number() over (partition by model, country, team, as_of order by is_what_if, match_id) = 1
