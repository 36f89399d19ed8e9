"""The page of `explain`: the cells behind each value, then attention as in the paper's figure 8."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitrep.interface.pages import templates
from sitrep.writer.grounding import Grounding

if TYPE_CHECKING:
    from sitrep.writer.attention import Explanation

_MOST_ROWS = 200


def explain_page(
    groundings: Sequence[Grounding],
    explanations: Sequence["Explanation"],
    model: str,
    unexplained: Sequence[str] = (),
) -> str:
    """`unexplained` says why a table has no attention to show."""
    page = templates("sitrep.writer").get_template("explain.html.jinja")
    return page.render(
        groundings=groundings,
        explanations=explanations,
        model=model,
        unexplained=unexplained,
        most=max((share for one in explanations for share in one.shares), default=1),
        most_values=max((len(one.sources) for one in groundings), default=0),
        most_rows=_MOST_ROWS,
    )


def heat_map(explanations: Sequence["Explanation"], model: str) -> str:
    return explain_page((), explanations, model)
