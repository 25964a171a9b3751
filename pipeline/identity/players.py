"""One identity for each player, across sources, spellings and transfers.

A *spell* is one source's name for a player at one club in one season. Spells are joined into
careers, on the strongest evidence first. Where a name could be either of two men, it joins neither.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import NamedTuple

from pipeline.identity.player_names import are_alike, name_key, name_words, share_a_word

# With only his name to go on, a player is not followed across a longer gap than this.
MAX_DAYS_UNSEEN = 1500
# Two unlike names are one starter's if they are all that two sources differ by, this often.
MIN_STAND_INS = 2
# Whose spelling of a name is shown. The BBC gives a player's names in full, as nobody calls him.
PUBLISHERS = ("own", "espn", "bbc")


class Spell(NamedTuple):
    publisher: str
    source_player_id: str | None
    player: str
    club: str
    year: int
    first_day: date
    last_day: date
    appearances: int
    # Null where no sheet gives his position.
    is_goalkeeper: bool | None
    # The sheets that he is on, among those that leave out somebody's id.
    sheets: Sequence[int] | None


@dataclass(eq=False)
class Career:
    spells: list[Spell]
    ids: dict[str, str]
    sheets: set[int]

    def is_not(self, other: "Career") -> bool:
        """Two men give themselves away by having two ids, or by being on one sheet."""
        has_other_id = any(other.ids.get(name, id_) != id_ for name, id_ in self.ids.items())
        return has_other_id or not self.sheets.isdisjoint(other.sheets)

    @property
    def name(self) -> str:
        """The most trusted publisher's usual spelling, and one with no initials if there is any."""
        uses: Counter[tuple[str, str]] = Counter()
        for spell in self.spells:
            uses[spell.publisher, spell.player] += spell.appearances

        def claim(use: tuple[str, str]) -> tuple[object, ...]:
            words = name_words(use[1])
            return len(words[0]) == 1, PUBLISHERS.index(use[0]), -uses[use], -len(words), use[1]

        return min(uses, key=claim)[1]


class Careers:
    def __init__(self, spells: Sequence[Spell]) -> None:
        self.spells = spells
        self._careers = [
            Career(
                [spell],
                {spell.publisher: spell.source_player_id} if spell.source_player_id else {},
                set(spell.sheets or ()),
            )
            for spell in spells
        ]
        self._places = {id(spell): place for place, spell in enumerate(spells)}

    def of(self, spell: Spell) -> Career:
        return self._careers[self._places[id(spell)]]

    def join(self, one: Spell, other: Spell) -> None:
        kept, dropped = self.of(one), self.of(other)
        if kept is not dropped:
            kept.spells += dropped.spells
            kept.ids |= dropped.ids
            kept.sheets |= dropped.sheets
            for spell in dropped.spells:
                self._careers[self._places[id(spell)]] = kept

    def join_if_clear(self, pairs: Iterable[tuple[Spell, Spell]]) -> None:
        """Join each pair, unless either also fits somebody who is not the other."""
        possible = [(one, other) for one, other in pairs if self._may_join(one, other)]
        fits: dict[Career, set[Career]] = defaultdict(set)
        for one, other in possible:
            fits[self.of(one)].add(self.of(other))
            fits[self.of(other)].add(self.of(one))
        unclear = {
            career
            for career, others in fits.items()
            if any(_are_two(a, b) for a, b in combinations(others, 2))
        }
        for one, other in [pair for pair in possible if unclear.isdisjoint(map(self.of, pair))]:
            if self._may_join(one, other):
                self.join(one, other)

    def _may_join(self, one: Spell, other: Spell) -> bool:
        first, second = self.of(one), self.of(other)
        return first is not second and not first.is_not(second)


def identify_players(
    spells: Sequence[Spell], stand_ins: Callable[[list[int]], Iterable[tuple[int, int]]]
) -> list[tuple[str, str]]:
    """Each spell's `player_id` and name.

    `stand_ins` is given a number for each spell's career so far. It gives back the places of two
    spells, each time that they are the only starters that two sources' sheets differ by.
    """
    careers = Careers(spells)
    for group in _grouped(spells, lambda spell: spell.source_player_id):
        # Two of the user's files may each number their players from one.
        for one, other in combinations(group, 2):
            is_apart = careers.of(one) is not careers.of(other)
            if is_apart and (one.club == other.club or share_a_word(one.player, other.player)):
                careers.join(one, other)
    namesakes = list(_grouped(spells, lambda spell: name_key(spell.player)))
    careers.join_if_clear(_pairs(namesakes, _are_clubmates))
    careers.join_if_clear(_alike_clubmates(spells))
    numbers: dict[Career, int] = {}
    found = stand_ins([numbers.setdefault(careers.of(spell), len(numbers)) for spell in spells])
    careers.join_if_clear(
        (spells[one], spells[other])
        for (one, other), times in sorted(Counter(found).items())
        if times >= MIN_STAND_INS or share_a_word(spells[one].player, spells[other].player)
    )
    careers.join_if_clear(
        (one, other)
        for one, other in _pairs(namesakes, _may_be_a_transfer)
        if careers.of(one) is not careers.of(other)
        and not _are_two(careers.of(one), careers.of(other))
    )
    return _named([careers.of(spell) for spell in spells])


def _grouped(spells: Iterable[Spell], key: Callable[[Spell], Hashable]) -> Iterator[list[Spell]]:
    groups = defaultdict(list)
    for spell in spells:
        groups[key(spell)].append(spell)
    return (group for value, group in groups.items() if value is not None and len(group) > 1)


def _pairs(
    groups: Iterable[list[Spell]], fit: Callable[[Spell, Spell], bool]
) -> Iterator[tuple[Spell, Spell]]:
    return (pair for group in groups for pair in combinations(group, 2) if fit(*pair))


def _are_clubmates(one: Spell, other: Spell) -> bool:
    return one.club == other.club and abs(one.year - other.year) <= 1


def _alike_clubmates(spells: Iterable[Spell]) -> Iterator[tuple[Spell, Spell]]:
    """Only names that share the start of a word are compared, since squads are many."""
    groups = defaultdict(list)
    for spell in spells:
        for start in {word[:3] for word in name_words(spell.player)}:
            groups[spell.club, start].append(spell)
    for one, other in _pairs(groups.values(), _are_clubmates):
        is_settled = one.publisher == other.publisher and one.source_player_id
        if not (is_settled and other.source_player_id) and are_alike(one.player, other.player):
            yield one, other


def _may_be_a_transfer(one: Spell, other: Spell) -> bool:
    gap = max(one.first_day, other.first_day) - min(one.last_day, other.last_day)
    return gap.days <= MAX_DAYS_UNSEEN and {one.is_goalkeeper, other.is_goalkeeper} != {True, False}


def _are_two(one: Career, other: Career) -> bool:
    """Nobody is at two clubs at once."""
    return one.is_not(other) or any(
        a.club != b.club and a.first_day <= b.last_day and b.first_day <= a.last_day
        for a in one.spells
        for b in other.spells
    )


def _named(careers: list[Career]) -> list[tuple[str, str]]:
    """An id is the name, and namesakes are numbered in the order in which they appeared."""
    namesakes = defaultdict(list)
    for career in sorted(
        dict.fromkeys(careers), key=lambda one: min(spell.first_day for spell in one.spells)
    ):
        name = career.name
        namesakes["-".join(name_words(name))].append((career, name))
    named = {
        career: (f"{stem}_{number}" if len(group) > 1 else stem, name)
        for stem, group in namesakes.items()
        for number, (career, name) in enumerate(group, 1)
    }
    return [named[career] for career in careers]
