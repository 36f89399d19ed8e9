"""An A4 document with the briefing's styles, into which any text goes as text."""

import re
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_UNDERLINE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph

WIDTH = 174.0  # of the text, in millimetres

_FONT = "Malgun Gothic"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INK, _FAINT, _RED, _AMBER = "1B2330", "5D6878", "C62F35", "A85B00"
# Size, colour, and points before and after.
_PARAGRAPHS = {
    "Normal": (10, _INK, 0, 4),
    "Title": (20, _INK, 0, 6),
    "Heading 1": (14, _INK, 14, 4),
    "Heading 2": (12, _INK, 10, 2),
    "Heading 3": (10, _INK, 10, 3),
    "Report Heading": (8.5, _FAINT, 5, 0),
    "Note": (8.5, _FAINT, 2, 3),
    "Warning": (9, _AMBER, 2, 3),
    "Concern": (9, _RED, 0, 2),
    "Cell": (9, _INK, 1, 1),
    "Picture": (8, _INK, 0, 0),
}


class Paper:
    def __init__(self, title: str, language: str) -> None:
        self.document = docx.Document()
        section, properties = self.document.sections[0], self.document.core_properties
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm((210 - WIDTH) / 2)
        section.top_margin = section.bottom_margin = Mm(18)
        section.footer_distance = Mm(9)
        properties.title, properties.language = title, language
        properties.author = properties.comments = ""
        self._ids: dict[str, str] = {}
        self._add_styles()
        footer = section.footer.paragraphs[0]
        footer.style, footer.alignment = "Note", WD_ALIGN_PARAGRAPH.CENTER
        self.write(footer, f"{title} · ")
        footer._p.append(_element("fldSimple", instr="PAGE"))
        # Adding at the end searches the whole body each time, so all goes before this.
        self._end = self.document.add_paragraph(style="Picture")

    def _add_styles(self) -> None:
        styles: Any = self.document.styles
        for name, (size, colour, before, after) in _PARAGRAPHS.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            font, shape = styles[name].font, styles[name].paragraph_format
            font.size, font.color.rgb = Pt(size), RGBColor.from_string(colour)
            shape.space_before, shape.space_after = Pt(before), Pt(after)
            shape.line_spacing = 1.15 if name == "Normal" else 1
            fonts = styles[name].element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()
            for script in ("ascii", "hAnsi", "eastAsia"):
                fonts.set(qn(f"w:{script}"), _FONT)
        for language in styles.element.xpath("w:docDefaults//w:lang"):
            language.set(qn("w:eastAsia"), "ko-KR")
        # Word would widen each gap between a figure and its counter, as in 12대.
        spacing = styles["Normal"].element.pPr.find(qn("w:spacing"))
        for name in ("autoSpaceDE", "autoSpaceDN"):
            spacing.addprevious(_element(name, val="0"))
        styles["Report Heading"].paragraph_format.keep_with_next = True
        styles["Concern"].paragraph_format.left_indent = Mm(4)
        doubted, unchecked, remark = (
            styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font
            for name in ("Doubted", "Unchecked", "Remark")
        )
        doubted.underline, doubted.bold = WD_UNDERLINE.WAVY, True
        doubted.color.rgb = RGBColor.from_string(_RED)
        unchecked.underline = WD_UNDERLINE.DOTTED
        remark.size, remark.color.rgb = Pt(8.5), RGBColor.from_string(_FAINT)
        self._ids = {style.name: style.style_id for style in styles}

    def add(self, text: str = "", style: str = "Normal") -> Paragraph:
        return self.fill(self._end.insert_paragraph_before(), text, style)

    def fill(self, paragraph: Paragraph, text: str, style: str, look: str = "") -> Paragraph:
        paragraph._p.style = self._ids[style]
        self.write(paragraph, text, look)
        return paragraph

    def write(self, paragraph: Paragraph, text: str, look: str = "") -> None:
        if text:
            run = paragraph.add_run(_NOT_IN_XML.sub("\ufffd", text))
            if look:
                run._r.style = self._ids[look]

    def table(self, rows: int, widths: Sequence[float], is_ruled: bool = True) -> Table:
        """It stays on one page. `widths` are in millimetres."""
        table = self.document.add_table(rows, len(widths))
        self._end._p.addprevious(table._tbl)
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Mm(width)
            for at, cell in enumerate(column.cells):
                cell.width = Mm(width)
                self.fill(cell.paragraphs[0], "", "Cell" if is_ruled else "Picture")
                cell.paragraphs[0].paragraph_format.keep_with_next = at < rows - 1
        frame = _element("tblBorders" if is_ruled else "tblCellMar")
        for edge in ("top", "bottom", "insideH") if is_ruled else ():
            frame.append(_element(edge, val="single", sz="4", color="C5CBD4"))
        for edge in () if is_ruled else ("left", "right"):
            frame.append(_element(edge, w="0", type="dxa"))
        layout = table._tbl.tblPr.find(qn("w:tblLayout"))
        (layout.addprevious if is_ruled else layout.addnext)(frame)
        return table

    def grid(self, lines: Sequence[Sequence[str]], widths: Sequence[float]) -> None:
        """Figures, with a shaded line of headings and names at the left."""
        for at, (row, line) in enumerate(
            zip(self.table(len(lines), widths).rows, lines, strict=True)
        ):
            for place, (cell, text) in enumerate(zip(row.cells, line, strict=True)):
                self.write(cell.paragraphs[0], text, "" if at else "Strong")
                if place:
                    cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if not at:
                    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill="EEF1F5"))
        self.add(style="Picture")

    def picture(self, paragraph: Paragraph, png: Any, width: float, description: str) -> None:
        shape = paragraph.add_run().add_picture(png, Mm(width))
        shape._inline.attrib.update({f"dist{edge}": "0" for edge in "TBLR"})
        shape._inline.docPr.set("descr", _NOT_IN_XML.sub("\ufffd", description))


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
