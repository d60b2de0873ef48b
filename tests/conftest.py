import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from replhalf_core.player.browser import chromium

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As under the command: BLAS threads would only fight the pool's."""
    with threadpool_limits(1, "blas"):
        yield


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started
