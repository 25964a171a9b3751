"""Work is kept for as long as its inputs are equal."""

from pipeline.storage.build import BuildDatabase
from pipeline.storage.kept import Kept


def test_equal_inputs_reuse_the_work_however_they_were_made(user):
    done = []

    def work(numbers):
        done.append(sorted(numbers))
        return sum(numbers)

    # The first two sets are equal, but hold their members in different orders.
    for numbers, total in (([0, 8], 8), ([8, 0], 8), ([0, 9], 9)):
        with BuildDatabase.open(user.home) as db:
            assert Kept(db.folder).once("sums", "", work, set(numbers)) == total
    assert done == [[0, 8], [0, 9]]


def test_a_kept_result_that_was_cut_short_is_worked_out_again(tmp_path):
    kept = Kept(tmp_path)
    kept.once("sums", "", sum, [1, 2])
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:3])
    assert kept.once("sums", "", sum, [1, 2]) == 3
