"""An automated check of a page's accessibility, by axe-core."""

import pytest


def serious_problems(page):
    """What axe finds serious or critical in a Playwright page as it stands: a line for each element."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    return [
        f"{violation['id']}: {node['target']}: {node['failureSummary']}"
        for violation in axe.run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
