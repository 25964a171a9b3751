"""Every speed figure in the manual: `python -m benchmarks.speed DATA [real] [scale]`.

DATA holds `football-data`, `football-data-fixtures`, `espn-archive` and `bbc/matches`.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat, timeit

import polars as pl

from benchmarks.common import REAL_FOLDERS, Cost, table, xgbet
from pipeline.core.competitions import COMPETITIONS
from pipeline.core.home import Home
from pipeline.ingest.commentary import grammar
from pipeline.ingest.readers import espn_archive
from pipeline.ingest.readers.sheet import Sheet
from pipeline.report.document import document
from pipeline.simulate.files import write_files
from pipeline.simulate.seasons import Plan, simulate
from pipeline.storage.warehouse import Warehouse

FRIDAYS = ("2026-04-24 18:00", "2026-05-01 18:00")
COMMANDS = (
    ["bets"],
    ["table"],
    ["ledger"],
    ["price", "Preston", "QPR"],
    ["price", "Preston", "QPR", "--odds", "11/10", "5/2", "11/4"],
    ["--help"],
)
# About the real data's size, and ten times it. The simulator's leagues are larger than real ones.
SMALL = Plan(
    divisions=("E0", "E1", "E2"),
    cup=None,
    clubs_per_division=28,
    seasons=40,
    seasons_with_commentary=5,
)
LARGE = replace(SMALL, clubs_per_division=30, seasons=48, seasons_with_commentary=6)


def _cost(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes / 1024:.1f} GB"


def real(data: Path, home: Path) -> Iterator[list[str]]:
    folders = [data / name for name in REAL_FOLDERS]
    yield ["Import and build all the real files", _cost(xgbet(home, "import", *folders))]
    weeks = []
    for friday in FRIDAYS:
        fixtures = data / "football-data-fixtures" / f"fixtures_{friday[:10]}.csv"
        xgbet(home, "import", fixtures, "--no-build", "--as-of", friday)
        weeks.append(xgbet(home, "run", "--offline", "--as-of", friday))
    yield ["The first weekly run on them", _cost(weeks[0])]
    yield ["A later one, with a new round of results and fixtures", _cost(weeks[-1])]
    yield ["Another, with nothing new", _cost(xgbet(home, "run", "--offline", "--as-of", friday))]
    warehouse = Warehouse.open(Home(home))
    seconds = timeit(lambda: document(warehouse), number=1)
    megabytes = (home / "report" / "index.html").stat().st_size / 1e6
    yield [
        "Writing the report, within that run",
        f"{seconds:.1f} s, for a file of {megabytes:.1f} MB",
    ]
    for words in COMMANDS:
        yield [
            f"`xgbet {' '.join(words)}`",
            f"{median(xgbet(home, *words).seconds for _ in range(5)):.2f} s",
        ]
    yield ["`xgbet demo`", _cost(xgbet(home, "demo"))]
    yield ["Parsing commentary", f"{_lines_a_second(data):,.0f} lines a second"]


def _lines_a_second(data: Path) -> float:
    sheets = (
        Sheet.read(path.read_bytes(), path.name, espn_archive.COMMENTARY)
        for path in data.glob("espn-archive/commentary_data/*.csv")
    )
    lines = pl.concat(map(espn_archive.commentary_lines, sheets)).with_columns(
        sighting_id=pl.col("source_id").cast(pl.Int64)
    )
    return round(
        len(lines)
        / median(repeat(lambda: grammar.attempts(grammar.in_play(lines)), number=1, repeat=5)),
        -3,
    )


def scale(folder: Path) -> Iterator[list[str]]:
    countries: dict[str, list[str]] = {}
    for code, competition in COMPETITIONS.items():
        if not competition.is_cup:
            countries.setdefault(competition.country, []).append(code)
    large = [
        replace(LARGE, divisions=tuple(codes), seed=seed)
        for seed, codes in enumerate(countries.values(), 1)
    ]
    for name, plans in (("small", [SMALL]), ("large", large)):
        files, home = folder / f"{name}-files", folder / name
        for plan in plans:
            write_files(simulate(plan, date(2026, 11, 4)), files / str(plan.seed))
        built = xgbet(home, "import", files)
        warehouse = Warehouse.open(Home(home))
        counts = [
            warehouse.column(f"select count(*) from {one}")[0] for one in ("matches", "commentary")
        ]
        yield [
            *(f"{count:,}" for count in counts),
            _cost(built),
            f"{(home / 'warehouse.duckdb').stat().st_size / 2**30:.1f} GB",
        ]


def main(data: Path, parts: list[str]) -> None:
    with TemporaryDirectory() as folder:
        if "real" in parts:
            table("Real data", ["Work", "Cost"], real(data, Path(folder) / "real"))
        if "scale" in parts:
            table(
                "Simulated data",
                ["Matches", "Lines", "Import and build", "Warehouse"],
                scale(Path(folder)),
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["real", "scale"])
