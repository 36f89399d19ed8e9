"""An exercise's overview on paper: figures that can be edited, and pictures."""

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH

from sitrep.briefing.document.paper import WIDTH, Paper
from sitrep.briefing.overview import raster
from sitrep.briefing.overview.pictures import Pictures
from sitrep.briefing.overview.tables import Sum, Tables

_NAMES, _HIGHEST, _COLUMN, _ICON = 30.0, 20.0, 34.0, 3.6


def add_overview(paper: Paper, tables: Tables) -> None:
    say, pictures = tables.say, Pictures(tables)
    paper.add(tables.name, "Heading 2")
    paper.write(paper.add(say.span()), f"  {tables.files}", "Remark")
    for whole, parts in tables.leading:
        line = paper.add(style="List Bullet")
        paper.write(line, f"{whole.name} {whole.text}", "Strong")
        paper.write(line, f": {_listed(parts)}" * bool(parts))
    _add_wholes(paper, tables)
    for field, least, most in tables.ranges:
        paper.add(f"{field} ({say('ranges')}): {least.text} – {most.text}", "List Bullet")
    changes = ", ".join(f"{one.name} {one.difference}" for one in tables.changes)
    paper.add(f"{tables.comparison} {changes}", "Normal" if changes else "Note")
    if tables.overview.timeline:
        _add_timeline(paper, tables, pictures)
    if tables.overview.maps:
        _add_maps(paper, tables, pictures)
    if tables.grids:
        paper.add(say("by_category"), "Heading 3")
    for grid in tables.grids:
        lines = [[label, *map(_text, sums)] for label, sums in grid.lines]
        _add_grid(paper, [[grid.name or say("category"), *grid.heads], *lines])
    if tables.kinds:
        paper.add(f"{say('kinds')}: {_listed(tables.kinds)}")
    for caveat in tables.overview.caveats:
        paper.add(say.caveat(caveat), "Note" if caveat.is_of_pictures else "Warning")


def _text(one: Sum | None) -> str:
    return "0" if not one else f"{one.text} ({one.difference})" if one.change else one.text


def _listed(sums: list[Sum]) -> str:
    return ", ".join(f"{one.name} {one.text}" for one in sums)


def _add_grid(paper: Paper, lines: list[list[str]]) -> None:
    width = min(_COLUMN, WIDTH / (len(lines[0]) + 0.5))
    paper.grid(lines, [1.5 * width, *[width] * (len(lines[0]) - 1)])


def _add_wholes(paper: Paper, tables: Tables) -> None:
    by_side = [{one.name: one for one in sides} for _, sides in tables.tiles]
    names = dict.fromkeys(filter(None, map(tables.say.side, tables.overview.sides)))
    lines = [
        ["", *(whole.name for whole, _ in tables.tiles)],
        [tables.say("all"), *(_text(whole) for whole, _ in tables.tiles)],
        *([name, *(_text(own.get(name)) if own else "" for own in by_side)] for name in names),
    ]
    _add_grid(paper, lines)


def _add_timeline(paper: Paper, tables: Tables, pictures: Pictures) -> None:
    paper.add(tables.say("timeline"), "Heading 3")
    ticks, width = list(pictures.ticks()), WIDTH - _NAMES - _HIGHEST
    *rows, last = paper.table(len(pictures.lanes) + 1, (_NAMES, width, _HIGHEST), False).rows
    for row, lane in zip(rows, pictures.lanes, strict=True):
        name, plot, highest = (cell.paragraphs[0] for cell in row.cells)
        paper.write(name, lane.name)
        paper.picture(plot, raster.lane(lane, ticks), width, lane.name)
        paper.write(highest, lane.highest)
        highest.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        for cell in row.cells:
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
    paper.picture(last.cells[1].paragraphs[0], raster.axis(ticks), width, tables.say.span())
    paper.add(pictures.timeline_note, "Note")


def _add_maps(paper: Paper, tables: Tables, pictures: Pictures) -> None:
    say, maps = tables.say, tables.overview.maps
    paper.add(say("map"), "Heading 3")
    line = paper.add(style="Picture")
    line.paragraph_format.keep_with_next = True
    for at, drawn in enumerate(maps):
        paper.write(line, " " * bool(at))
        width = (WIDTH - 3) / len(maps)
        paper.picture(line, raster.map_picture(drawn, pictures), width, say("map"))
    key = paper.add(style="Cell")
    for symbol, label in pictures.legend:
        paper.picture(key, raster.icon(symbol), _ICON, label)
        paper.write(key, f"{label}   ")
    paper.add(f"{say('beside') * (len(maps) > 1)} {pictures.map_notes}".strip(), "Note")
