-- Which clubs to rate in which division on which day: its members at each of its cut-offs, and
-- on the latest day the country's other clubs too, so that any two can be priced.
with
    cutoffs as (
        select distinct competition, season, cutoff as as_of from matches where stage != 'cup'
    ),

    latest as (
        select
            competition,
            max(last_season) as season,
            any_value(as_of) as as_of,
            any_value(country) as country
        from current_clubs
        group by competition
    ),

    days as (
        select *
        from (from cutoffs union select competition, season, as_of from latest)
        semi join division_members using (competition, season)
        qualify season = max(season) over (partition by competition, as_of)
    ),

    members as (
        select d.country, days.competition, days.season, days.as_of, d.team
        from days
        inner join division_members as d
            on d.competition = days.competition and d.season = days.season
    ),

    guests as (
        select latest.country, latest.competition, latest.season, latest.as_of, c.team
        from latest
        inner join current_clubs as c on c.country = latest.country
        anti join members
            on members.competition = latest.competition and members.as_of = latest.as_of
            and members.team = c.team
    )

-- In summer a club that has moved is still a member of last season's division too.
select
    *,
    true as is_member,
    row_number() over (partition by country, team, as_of order by season desc, competition) = 1
    as is_own_division
from members
union all
select *, false, false
from guests
