"""A report as a web page: one file with no script, whose charts stretch to fit any screen."""

import jinja2
import yaml

from citadels_experiments.reports import scales
from citadels_experiments.reports.content import Report


def render_html(report: Report) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["scales"] = scales
    templates.filters["kind"] = lambda table: type(table).__name__
    templates.filters["on"] = lambda value, axis: round(100 * axis.share(value), 2)
    config = yaml.safe_dump(report.config, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return templates.get_template("page.html").render(report=report, config=config)
