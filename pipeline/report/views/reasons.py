"""What lies behind a fixture's price: each side's strengths, and the matches that made them."""

from pipeline.report.page import grouped
from pipeline.storage.warehouse import Database, Row

SIDES = """
    select match_id, country, competition, season, cutoff,
        unnest(['home', 'away']) as side, unnest([home_team, away_team]) as team
    from matches where match_id in (select unnest($ids::varchar[])) and stage != 'cup'
"""
STRENGTHS = f"""
    with ratings as (
        select competition, as_of, team,
            exp(attack - avg(attack) over division) as rated_attack,
            exp(avg(defence) over division - defence) as rated_defence
        from (
            select distinct competition, country, cutoff as as_of, d.team
            from ({SIDES}) join division_members as d using (country, competition, season)
        )
        asof join (
            select country, team, as_of, attack, defence from team_ratings where model = $model
        ) using (country, team, as_of)
        window division as (partition by competition, as_of)
    )
    select sides.match_id, sides.side, s.*, r.rated_attack, r.rated_defence
    from ({SIDES}) as sides
    join division_strengths as s
        on s.competition = sides.competition and s.team = sides.team and s.as_of = sides.cutoff
    left join ratings as r
        on r.competition = s.competition and r.team = s.team and r.as_of = s.as_of
    order by sides.side desc
"""
# The matches that club_windows adds up.
WINDOWS = f"""
    select sides.match_id, sides.side, m.match_date, m.venue, m.competition, m.xg_source,
        format('{{}} ({{}})', m.opponent, upper(m.venue[1])) as opponent,
        format('{{}}-{{}}', m.goals_for, m.goals_against) as score,
        f.xgf_factor, f.xga_factor,
        m.xgf * coalesce(f.xgf_factor, 1) as counted_xgf,
        m.xga * coalesce(f.xga_factor, 1) as counted_xga
    from ({SIDES}) as sides
    cross join settings
    join club_matches as m
        on m.country = sides.country and m.team = sides.team and m.stage = 'league'
        and m.match_date < sides.cutoff
        and m.season[:4]::integer >= sides.season[:4]::integer - settings.earlier_seasons
    left join division_factors as f
        on f.season = sides.season and f.from_competition = m.competition
        and f.to_competition = sides.competition and f.venue = m.venue
    qualify row_number() over (
        partition by sides.match_id, sides.side order by m.match_date desc, m.match_id desc
    ) <= settings.strength_window
    order by m.match_date desc, m.match_id desc
"""


def reasons(db: Database, match_ids: list[str]) -> dict[str, dict[str, Row]]:
    """For each match, its home and away side's strengths, window and division factors."""
    rated_by = "informed" if db.settings()["default_model"] in ("informed", "blend") else "dynamic"
    windows = grouped(db.rows(WINDOWS, ids=match_ids), "match_id", "side")
    found: dict[str, dict[str, Row]] = {match_id: {} for match_id in match_ids}
    for side in db.rows(STRENGTHS, ids=match_ids, model=rated_by):
        window = windows[side["match_id"], side["side"]]
        moved = grouped((m for m in window if m["xgf_factor"] is not None), "competition", "venue")
        factors = [matches[0] | {"matches": len(matches)} for matches in moved.values()]
        found[side["match_id"]][side["side"]] = side | {
            "window": window,
            "factors": factors,
            "rated_by": rated_by,
        }
    return found
