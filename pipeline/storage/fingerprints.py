"""The one rule that saves work: what has unchanged inputs, settings and code is not done again.

A fingerprint is a hash of the inputs and settings. A change of code starts new build databases.
"""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pipeline.storage.build import BuildDatabase

# A part is marked so while it is worked on, and so is cleared next time if the work is cut short.
UNFINISHED = "unfinished"
KEPT_DIGESTS = "digests"
# Hashed twice, or two rows that swapped a value would cancel out.
DIGEST = "sum(hash(hash(*columns(*))))"
ROWS_PER_BATCH = 15_000
MATCH_IS_CHANGED = "match_id in (from changed)"
# A match's id holds its season, so a table needs no column for it.
SEASON_OF_MATCH = "split_part(match_id, '_', 2)"


def fingerprint(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


class Fingerprints:
    """Those of the work that the build databases hold, each under a name and a part."""

    def __init__(self, db: BuildDatabase) -> None:
        self._db = db
        self._held = db.fingerprints
        # Taken out, since this run may stop with a table half written.
        kept = self._held.pop(KEPT_DIGESTS, {})
        self._digests: dict[tuple[str, str], dict[str, int]] = {
            (name, "season"): digests for name, digests in kept.items()
        }

    def held(self, name: str) -> Mapping[str, str]:
        return self._held.get(name, {})

    def digests(self, name: str, by: str = "season") -> dict[str, int]:
        """A hash of each part of a table or helper. It is worked out once, until `rewritten`."""
        if (name, by) not in self._digests:
            columns = self._db.columns(f"from {name}")
            part = by if by in columns else SEASON_OF_MATCH if "match_id" in columns else "''"
            rows = self._db.rows(
                f"select {part} as part, {DIGEST} as digest from {name} group by 1 order by 1"
            )
            self._digests[name, by] = {row["part"] or "": row["digest"] for row in rows}
        return self._digests[name, by]

    def keep_digests(self, tables: Container[str]) -> None:
        """Let the next run start from these tables' digests. Call it once they are all written."""
        self._held[KEPT_DIGESTS] = {
            name: digests
            for (name, by), digests in self._digests.items()
            if name in tables and by == "season"
        }

    def rewritten(self, names: Sequence[str]) -> None:
        self._digests = {key: held for key, held in self._digests.items() if key[0] not in names}

    def forget(self, name: str) -> None:
        """Forget a piece of work, with all that is filed under it as `name/...`."""
        for filed in [one for one in self._held if one.split("/")[0] == name]:
            self._held[filed] = dict.fromkeys(self._held[filed], UNFINISHED)

    @contextmanager
    def changed(self, name: str, wanted: Mapping[str, str]) -> Iterator[list[str]]:
        """The parts to do again or remove. They count as done only if the block ends well."""
        held = self.held(name)
        parts = sorted(part for part in {*wanted, *held} if wanted.get(part) != held.get(part))
        self._held[name] = {**held, **dict.fromkeys(parts, UNFINISHED)}
        yield parts
        self._held[name] = dict(wanted)

    def changed_matches(self, name: str, work: str) -> Iterator[None]:
        """As `changed`, with a part for each match in `work`, a batch at a time to bound memory.

        Each batch is stashed as `changed`. There are too many matches to keep with the other
        fingerprints, so they have a table of their own.
        """
        db, held = self._db, f"private.{name}_fingerprints"
        db.stash(
            "wanted",
            f"select match_id, {DIGEST} as digest, count(*) as size from {work} group by 1",
        )
        db.append(held, "select match_id, digest from wanted limit 0")
        db.stash(
            "batches",
            f"""select match_id, sum(coalesce(size, 0)) over (order by {SEASON_OF_MATCH}, match_id)
                // {ROWS_PER_BATCH} as batch
            from wanted full join {held} as held using (match_id)
            where (wanted.digest = held.digest) is not true""",
        )
        batches = db.column("select distinct batch from batches order by 1")
        if not batches and not db.has(name):
            # With no match to work on, one empty batch is still needed to create the tables.
            batches = [0]
        for batch in batches:
            db.stash("changed", f"select match_id from batches where batch = {batch}")
            db.replace(held, "select match_id, null as digest from changed", MATCH_IS_CHANGED)
            yield
            done = f"select match_id, digest from wanted where {MATCH_IS_CHANGED}"
            db.replace(held, done, MATCH_IS_CHANGED)
