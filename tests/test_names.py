import re
from collections import defaultdict

from tests.project import ROOT


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for package in ("citadels_env", "agents", "experiments"):
        for file in (ROOT / package).rglob("*.py"):
            for name in re.findall(r"^class ([A-Z]\w*)", file.read_text("utf-8"), re.MULTILINE):
                homes[name].append(str(file.relative_to(ROOT)))
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
