"""The settings that say what to download, and how."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, field_validator

from pipeline.core.competitions import COMPETITION_CODES, COMPETITIONS, LEAGUES
from pipeline.core.errors import XgbetError
from pipeline.core.section import NAMES, Section

Publisher = Literal["bbc", "espn", "sportinglife"]
Address = Annotated[
    str, Field(pattern=r"^https?://[!-~]+$"), AfterValidator(lambda url: url.rstrip("/"))
]


class Downloads(Section):
    history_seasons: int = Field(6, ge=2, le=40)
    commentary_seasons: int = Field(2, ge=1, le=40)
    # Only a server on this machine can be asked more often than once a second.
    seconds_between_requests: float = Field(1, ge=0, le=100)
    timeout_seconds: float = Field(30, gt=0, le=600)
    contact_url: Address | None = None
    football_data_url: Address = "https://football-data.co.uk"
    bbc_url: Address = "https://www.bbc.co.uk"
    espn_url: Address = "https://site.api.espn.com"
    sportinglife_url: Address = "https://www.sportinglife.com"


class DownloadSettings(Section):
    competitions: Annotated[tuple[str, ...] | None, NAMES] = Field(None, min_length=1)
    commentary: Annotated[tuple[Publisher, ...], NAMES] = ()
    downloads: Downloads = Downloads()

    @property
    def downloaded(self) -> tuple[str, ...]:
        """The followed divisions, and the divisions and cups of their countries that feed them."""
        countries = {COMPETITIONS[code].country for code in self.competitions or ["E0"]}
        return tuple(code for code, one in COMPETITIONS.items() if one.country in countries)

    def with_commentary(self, publishers: list[str] | None) -> Self:
        if publishers is None:
            return self
        names = [name.strip().lower() for some in publishers for name in some.split(",")]
        if unknown := next((name for name in names if name not in get_args(Publisher)), None):
            raise XgbetError(
                f"'{unknown}' is not a publisher. Choose from {', '.join(get_args(Publisher))}."
            )
        return self.model_copy(update={"commentary": tuple(dict.fromkeys(names))})

    @field_validator("competitions")
    @classmethod
    def _known_leagues(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for name in names or ():
            if COMPETITION_CODES.get(name) not in LEAGUES:
                raise ValueError(f"'{name}' is not a division. Choose from {', '.join(LEAGUES)}")
        return names and tuple(COMPETITION_CODES[name] for name in names)
