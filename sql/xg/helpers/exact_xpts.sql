-- Expected points with each attempt as its own chance, for matches with commentary.
with
    chances as (
        select
            x.match_id,
            venues.venue,
            coalesce(
                list([1 - a.xg, a.xg] order by a.sequence) filter (a.xg is not null), []
            ) as chances
        from match_xg as x
        cross join (values ('home'), ('away')) as venues(venue)
        left join attempts as a
            on a.match_id = x.match_id and a.venue = venues.venue and not a.is_extra_time
        where x.xg_source = 'commentary'
        group by x.match_id, venues.venue
    ),

    -- Each attempt leaves a goal count as it was, or adds one.
    distributions as (
        select
            match_id,
            venue,
            list_reduce(
                list_prepend([1.0::double], chances),
                lambda so_far,
                attempt:list_transform(
                    range(len(so_far) + 1),
                    lambda goals:coalesce(so_far[goals + 1], 0) * attempt[1]
                    + coalesce(so_far[goals], 0) * attempt[2]
                )
            ) as by_goals
        from chances
    )

select
    own.match_id,
    own.venue,
    list_sum(
        list_transform(
            own.by_goals,
            lambda chance,
            position:chance * (
                3 * coalesce(list_sum(other.by_goals[1:position - 1]), 0)
                + coalesce(other.by_goals[position], 0)
            )
        )
    ) as exact_xpts
from distributions as own
inner join distributions as other on other.match_id = own.match_id and other.venue != own.venue
