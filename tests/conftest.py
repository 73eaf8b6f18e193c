import os

import platformdirs
import pytest

from citadels_experiments._support.signals import handling

# Some tests move the home folder, which would otherwise compile the engine again there.
os.environ.setdefault("CITADELS_CACHE_DIR", platformdirs.user_cache_dir("citadels-env"))


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores SIGINT, and the commands that the tests start would inherit that."""
    with handling("SIGINT"):
        yield
