"""Look up a club that a user has named."""

import difflib

from pipeline.errors import XgbetError
from pipeline.identity.names import club_key, club_words
from pipeline.storage.warehouse import Database, Row


def find_club(db: Database, name: str) -> Row:
    """The `country` and `club` of a known spelling. A near one is offered, and never assumed."""
    known = db.rows("select country, name, club from club_names order by name != club, club")
    if exact := [row for row in known if club_key(row["name"]) == club_key(name)]:
        return exact[0]
    clubs = {club_key(row["name"]): row["club"] for row in known}
    containing = [key for key in clubs if all(word in key for word in club_words(name))]
    nearest = [*containing[:5], *difflib.get_close_matches(club_key(name), clubs, n=5, cutoff=0.5)]
    names = list(dict.fromkeys(clubs[key] for key in nearest))[:4]
    advice = f" The nearest are {', '.join(names)}." if names else ""
    raise XgbetError(f"No club is called '{name}'.{advice}")
