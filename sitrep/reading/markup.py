"""The title and running text of an HTML page or a Markdown file."""

import re
import warnings
from itertools import groupby

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PreformattedString
from markdown_it import MarkdownIt

from sitrep.interface.errors import InputError

_FURNITURE = re.compile(
    "title|script|style|noscript|template|svg|iframe|nav|aside|footer|button|select|rt"
)
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search")
_HEADING = re.compile("^h[1-6]$")
_BLOCK = re.compile(
    "p|div|h[1-6]|li|dt|dd|tr|pre|blockquote|section|article|main|header|figcaption|caption|"
    "address|summary|table|ul|ol"
)
_FRONT_MATTER = re.compile(r"---\n(\w+:.*\n(?:.*\n){0,50}?)---\n")
# Markdown would take the date that opens a line, 2026. 3. 14., for the numbers of nested lists.
_OPENING_DATE = re.compile(r"^((?:[ ]{0,8}[-*+>] )?[ ]{0,3}\d{1,4})\.(?= \d\d?\.)", re.MULTILINE)


def from_html(html: str, quotations: bool = True) -> tuple[str, str]:
    """Paragraphs are parted by an empty line. Menus, scripts and hidden parts are left out."""
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        try:
            page = BeautifulSoup(html, "html.parser")
        except ParserRejectedMarkup as error:
            raise InputError("its HTML is damaged. Save it again, or as plain text.") from error
    articles = page.find_all("article", limit=2)
    body = page.find("main") or (articles[0] if len(articles) == 1 else page)
    heading = body.find(_HEADING)
    titles = (" ".join(tag.get_text().split()) for tag in (page.find("title"), heading) if tag)
    title = next(filter(None, titles), "")
    paragraphs = _paragraphs(body, quotations)
    repeats_title = len(paragraphs) > 1 and paragraphs[0] == title
    return title, "\n\n".join(paragraphs[repeats_title:])


def from_markdown(markdown: str) -> tuple[str, str]:
    named = None
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :]
        named = re.search(r"^title:(.+)", front[1], re.MULTILINE)
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable("table")
    title, text = from_html(renderer.render(_OPENING_DATE.sub(r"\1\\.", markdown)))
    if named and title and not text.startswith(title):
        text = f"{title}\n\n{text}"
    return named[1].strip(" \"'") if named else title, text


def _paragraphs(body: Tag, quotations: bool) -> list[str]:
    blocks = {id(body): body}  # each shown element's nearest block
    pieces: list[tuple[int, str]] = []
    for node in body.descendants:
        if (block := blocks.get(id(node.parent))) is None:
            continue
        if isinstance(node, Tag) and _is_shown(node, quotations):
            blocks[id(node)] = node if _BLOCK.fullmatch(node.name) else block
            gap = {"br": "\n", "hr": "\n", "td": " ", "th": " "}.get(node.name, "")
            pieces.append((id(blocks[id(node)]), gap))
        elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            pieces.append((id(block), node if block.name == "pre" else re.sub(r"\s+", " ", node)))
    joined = ("".join(text for _, text in run) for _, run in groupby(pieces, lambda p: p[0]))
    tidy = ("\n".join(" ".join(line.split()) for line in text.split("\n")) for text in joined)
    return [text.strip() for text in tidy if text.strip()]


def _is_shown(tag: Tag, quotations: bool) -> bool:
    in_body = tag.parent is not None and tag.parent.name == "body"
    return not (
        _FURNITURE.fullmatch(tag.name)
        or (tag.name == "header" and in_body)
        or (tag.name == "blockquote" and not quotations)
        or tag.get("role") in _FURNITURE_ROLES
        or tag.has_attr("hidden")
        or re.search(r"display:\s*none", str(tag.get("style", "")))
    )
