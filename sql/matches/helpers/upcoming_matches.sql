-- The matches still to kick off at `$now`. One with no time given is upcoming all through its day.
from matches where status = 'scheduled' and coalesce(kickoff, match_date + interval 1 day) > $now
