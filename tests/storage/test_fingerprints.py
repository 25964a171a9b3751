"""Work is kept for as long as its inputs are equal."""

from pipeline.storage.build import BuildDatabase
from pipeline.storage.fingerprints import Fingerprints


def test_equal_inputs_reuse_the_work_however_they_were_made(user):
    done = []

    def work(numbers):
        done.append(sorted(numbers))
        return sum(numbers)

    # The first two sets are equal, but hold their members in different orders.
    for numbers, total in (([0, 8], 8), ([8, 0], 8), ([0, 9], 9)):
        with BuildDatabase.open(user.home) as db:
            assert Fingerprints(db).once("sums", "", work, set(numbers)) == total
    assert done == [[0, 8], [0, 9]]
