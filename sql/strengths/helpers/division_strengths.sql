-- Each club's strengths in every division that it is rated in.
from team_strengths union all by name from strengths_elsewhere
