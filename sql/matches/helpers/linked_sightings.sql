-- Each sighting with its match, if it has one, and its `rank` among that match's, most trusted first.
select
    s.* replace (
        coalesce(l.competition, s.competition) as competition,
        coalesce(l.season, s.season) as season,
        coalesce(l.stage, s.stage) as stage
    ),
    l.* exclude (source, source_id, competition, season, stage)
from merged_sightings as s
left join links as l on l.source = s.source and l.source_id = s.source_id
