-- What was left out of each archived file, and the corrections that fit no match.
select 'left out of a file' as kind, origin as subject, unnest(notes) as reason
from documents
union all by name
select
    'correction unused' as kind,
    competition,
    match_date,
    home_name || ' v ' || away_name as subject,
    format('corrections.csv, line {}: no such match that day', line) as reason
from score_corrections
where match_id is null
