-- What one step between divisions does to a club's xG: the published factor beside our estimate,
-- from cup ties and moved clubs of earlier seasons, shrunk towards the published value.
-- key: country, season, from_tier, to_tier, measure
with
    published_steps as (
        select
            origin.tier as from_tier,
            target.tier as to_tier,
            unnest(['home_xgf', 'home_xga', 'away_xgf', 'away_xga']) as measure,
            unnest([p.home_xgf, p.home_xga, p.away_xgf, p.away_xga]) as published
        from published_division_factors as p
        inner join competitions as origin on origin.competition = p.from_division
        inner join competitions as target on target.competition = p.to_division
    ),

    -- Other countries take England's step between the same tiers, and lower tiers the last step.
    steps as (
        select
            origin.country, origin.tier as from_tier, target.tier as to_tier, p.measure, p.published
        from competitions as origin
        inner join competitions as target
            on target.country = origin.country and abs(target.tier - origin.tier) = 1
        inner join published_steps as p
            on p.from_tier = origin.tier - greatest(origin.tier - 4, target.tier - 4, 0)
            and p.to_tier = target.tier - greatest(origin.tier - 4, target.tier - 4, 0)
    ),

    measured as not materialized (
        select
            country,
            team,
            opponent,
            tier,
            stage,
            season[:4]::integer as year,
            unnest([venue || '_xgf', venue || '_xga']) as measure,
            unnest([xgf, xga]) as xg
        from earlier_club_matches
    ),

    league_form as (
        select country, team, tier, year, measure, count(*) as matches, avg(xg) as xg
        from measured
        where stage = 'league'
        group by all
        having count(*) >= 5
    ),

    -- What a club did against the other division, and what it would have done against its own.
    evidence as (
        select
            after.country,
            after.year,
            before.tier as from_tier,
            after.tier as to_tier,
            after.measure,
            false as is_cup,
            after.matches,
            after.matches * after.xg as observed,
            after.matches * before.xg as expected
        from league_form as after
        inner join league_form as before using (country, team, measure)
        where before.year = after.year - 1
        union all
        select tie.country, tie.year, own.tier, other.tier, tie.measure, true, 1, tie.xg, own.xg
        from measured as tie
        inner join league_form as own using (country, team, year, measure)
        inner join league_form as other
            on other.country = tie.country and other.team = tie.opponent and other.year = tie.year
            and other.measure = tie.measure
        where tie.stage = 'cup'
    ),

    ratios as (
        select
            steps.*,
            seasons.season,
            coalesce(sum(e.matches) filter (e.is_cup), 0)::integer as cup_ties,
            coalesce(sum(e.matches) filter (not e.is_cup), 0)::integer as matches_after_a_move,
            nullif(sum(e.observed), 0) / nullif(sum(e.expected), 0) as ratio,
            -- The variance of the ratio's log, with a floor for when the cases are too few to
            -- show it.
            greatest(
                sum(e.observed ^ 2)
                - 2 * ratio * sum(e.observed * e.expected)
                + ratio ^ 2 * sum(e.expected ^ 2),
                sum(e.observed) / 2
            )
            / sum(e.observed) ^ 2 as variance
        from steps
        inner join seasons on seasons.country = steps.country
        left join evidence as e
            on e.country = steps.country and e.from_tier = steps.from_tier
            and e.to_tier = steps.to_tier and e.measure = steps.measure
            and e.year < seasons.season[:4]::integer
        group by all
    ),

    -- The published factor is taken to be right to within 10%, one standard deviation.
    shrunk as (
        select
            *,
            case when ratio is null then 0 else 0.1 ^ 2 / (0.1 ^ 2 + variance) end as weight,
            round(published * coalesce(ratio / published, 1) ^ weight, 9) as estimated,
            0.1 * sqrt(1 - weight) as log_error
        from ratios
    )

select
    country,
    season,
    from_tier,
    to_tier,
    measure,
    published,
    estimated,
    round(estimated / exp(1.96 * log_error), 9) as estimated_low,
    round(estimated * exp(1.96 * log_error), 9) as estimated_high,
    cup_ties,
    matches_after_a_move
from shrunk
order by country, season, from_tier, to_tier, measure
