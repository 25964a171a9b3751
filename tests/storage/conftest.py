import pytest


@pytest.fixture
def warehouse_stays_open():
    """Not here, where tests damage the file and each command must read it afresh."""
