"""From live-text commentary to a settled-bet ledger."""

import os

# The models' matrices are small, and on them more threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
