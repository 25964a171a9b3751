"""Look up a club that a user has named."""

import difflib
from collections.abc import Sequence

from pipeline.core.errors import XgbetError
from pipeline.identity.names import club_key, club_words


def find_club(known: Sequence[dict[str, str]], name: str) -> dict[str, str]:
    """The `country` and `club` of a known spelling. A near one is offered, and never assumed."""
    if exact := [row for row in known if club_key(row["name"]) == club_key(name)]:
        return exact[0]
    clubs = {club_key(row["name"]): row["club"] for row in known}
    containing = [key for key in clubs if all(word in key for word in club_words(name))]
    nearest = [*containing[:5], *difflib.get_close_matches(club_key(name), clubs, n=5, cutoff=0.5)]
    names = list(dict.fromkeys(clubs[key] for key in nearest))[:4]
    advice = f" The nearest are {', '.join(names)}." if names else ""
    raise XgbetError(f"No club is called '{name}'.{advice}")
