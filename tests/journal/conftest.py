import pytest

from tests.support import fixture, fixtures, result, results, season

FRIDAY = "2024-09-20 18:00"
# The close gives each of these home sides one chance in four.
SEPTEMBER = results(
    *(
        f"{row},4,4,2"
        for row in (
            result("2024-09-07", "Ashby", "Brill", (2, 1), division="E1"),
            result("2024-09-07", "Cowle", "Dun Town", (0, 0), division="E1"),
            result("2024-09-14", "Brill", "Cowle", (1, 3), division="E1"),
            result("2024-09-14", "Dun Town", "Ashby", (1, 0), division="E1"),
        )
    )
).replace("B365A\n", "B365A,PSCH,PSCD,PSCA\n")


@pytest.fixture
def punter(once, at):
    """On a Friday, with paper-1 on Westmere at 6.0."""

    def run(user):
        history = results(*season("2023-08-19"), *season(days_apart=3)[:10])
        user.archives(history, SEPTEMBER, fixtures(fixture("2024-09-21", "Westmere", "Southam")))
        user.runs()

    at(FRIDAY)
    return once(run)
