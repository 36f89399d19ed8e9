"""Explanations side by side on one self-contained page, as in the paper's figure 8."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from sitrep.writer.attention import Explanation


def heat_map(explanations: Sequence[Explanation], model: str) -> str:
    pages = Environment(
        loader=PackageLoader("sitrep.writer"), autoescape=True, undefined=StrictUndefined
    )
    most = max(share for one in explanations for share in one.shares)
    return pages.get_template("heat_map.html.jinja").render(
        explanations=explanations, model=model, most=most
    )
