"""Explanations side by side on one self-contained page, as in the paper's figure 8."""

from collections.abc import Sequence

from sitrep.interface.pages import templates
from sitrep.writer.attention import Explanation


def heat_map(explanations: Sequence[Explanation], model: str) -> str:
    page = templates("sitrep.writer").get_template("heat_map.html.jinja")
    most = max(share for one in explanations for share in one.shares)
    return page.render(explanations=explanations, model=model, most=most)
