-- What a match played in one division is multiplied by to count in another. Steps multiply.
-- key: season, from_competition, to_competition, venue
with
    chosen as (
        select
            s.*,
            -- Only England's top four divisions have published factors. The rest borrow one, which
            -- is where their estimate starts.
            case
                when
                    settings.division_factors = 'published'
                    and s.country = 'England'
                    and greatest(s.from_tier, s.to_tier) <= 4
                then s.published
                else s.estimated
            end as factor
        from division_steps as s, settings
    )

select
    chosen.season,
    origin.competition as from_competition,
    target.competition as to_competition,
    chosen.measure[:4] as venue,
    round(product(chosen.factor) filter (chosen.measure like '%xgf'), 12) as xgf_factor,
    round(product(chosen.factor) filter (chosen.measure like '%xga'), 12) as xga_factor
from competitions as origin
inner join competitions as target on target.country = origin.country
inner join chosen
    on chosen.country = origin.country
    and sign(chosen.to_tier - chosen.from_tier) = sign(target.tier - origin.tier)
    and least(chosen.from_tier, chosen.to_tier) >= least(origin.tier, target.tier)
    and greatest(chosen.from_tier, chosen.to_tier) <= greatest(origin.tier, target.tier)
group by all
