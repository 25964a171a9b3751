-- Every match, played or to come, from its most trusted source. Goals are after 90 minutes, with
-- the user's corrections. A price may use only matches played before its cutoff day.
-- group: matches
-- key: match_id
with
    accounts as (
        select l.match_id, l.rank, s.*
        from match_links as l
        inner join sightings as s on s.source = l.source and s.source_id = l.source_id
    ),

    results as (
        select
            match_id,
            arg_min(source, rank) as source,
            arg_min(match_date, (days_late, rank)) as match_date,
            arg_min(kickoff, rank) as kickoff,
            arg_min(home_goals, rank) as home_goals,
            arg_min(away_goals, rank) as away_goals,
            arg_min(home_half_time_goals, rank) as home_half_time_goals,
            arg_min(away_half_time_goals, rank) as away_half_time_goals,
            arg_min(home_shots, rank) as home_shots,
            arg_min(away_shots, rank) as away_shots,
            arg_min(home_on_target, rank) as home_on_target,
            arg_min(away_on_target, rank) as away_on_target,
            arg_min(home_corners, rank) as home_corners,
            arg_min(away_corners, rank) as away_corners,
            arg_min(home_reds, rank) as home_reds,
            arg_min(away_reds, rank) as away_reds,
            arg_min(home_provider_xg, rank) as home_provider_xg,
            arg_min(away_provider_xg, rank) as away_provider_xg
        from accounts
        where status = 'played'
        group by match_id
    ),

    listings as (
        select
            match_id,
            source,
            coalesce(status, 'in_play') as status,
            match_date,
            min(kickoff) filter (kickoff::date = match_date) over same_day as kickoff,
            min(first_known_at) filter (source in ('fixtures', 'odds')) over same_day as priced_at,
            max(last_copy_ahead) over same_day as last_listed,
            rank
        from accounts
        where status is distinct from 'played'
        window same_day as (partition by match_id, match_date)
    ),

    -- The date last given in advance stands, since files go on listing days that have passed. News
    -- that it is off beats a list that still has it on.
    plans as (
        select *
        from listings
        qualify
            row_number() over (
                partition by match_id
                order by
                    source = 'odds', last_listed desc nulls last, match_date desc, status = 'scheduled', rank
            )
            = 1
    ),

    dated as (
        select
            i.match_id,
            i.competition,
            i.season,
            i.stage,
            coalesce(results.match_date, plans.match_date) as match_date,
            case
                when results.match_id is null then plans.kickoff else results.kickoff
            end as kickoff,
            i.home_team,
            i.away_team,
            coalesce(c.home_goals, results.home_goals) as home_goals,
            coalesce(c.away_goals, results.away_goals) as away_goals,
            case
                when coalesce(c.home_goals, results.home_goals) is not null
                then 'played'
                when results.match_id is not null
                then 'score_unknown'
                else plans.status
            end as status,
            c.match_id is not null as is_corrected,
            coalesce(results.source, plans.source) as source,
            case when results.match_id is null then plans.priced_at::date end as priced_on,
            results.* exclude (match_id, source, match_date, kickoff, home_goals, away_goals)
        from match_identities as i
        left join results on results.match_id = i.match_id
        left join plans on plans.match_id = i.match_id
        left join score_corrections as c on c.match_id = i.match_id
    )

select
    dated.* exclude (priced_on) replace (
        case when dated.kickoff::date = dated.match_date then dated.kickoff end as kickoff
    ),
    competitions.country,
    competitions.tier,
    -- Odds are taken on Friday for Friday to Monday, and on Tuesday for Tuesday to Thursday.
    -- An upcoming match whose odds came later, as at Easter, may use the results up to then.
    least(
        dated.match_date,
        greatest(
            dated.match_date - [3, 0, 1, 2, 0, 1, 2][isodow(dated.match_date)], dated.priced_on
        )
    ) as cutoff
from dated
inner join competitions on competitions.competition = dated.competition
order by competitions.country, dated.match_date, dated.match_id
