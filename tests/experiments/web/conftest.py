import pytest

from tests.experiments.web.browsing import SIZES, new_page


@pytest.fixture(scope="module")
def pages(browser):
    """A page of each size. A new one for each test would take longer than the test."""
    return {size: new_page(browser, size, reduced_motion="reduce") for size in SIZES}
