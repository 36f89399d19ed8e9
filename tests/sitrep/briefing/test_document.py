"""The briefing as a DOCX."""

import shutil
import subprocess
from dataclasses import replace

import docx
import pytest
from bs4 import BeautifulSoup

from sitrep.briefing.document.writing import write_document
from tests.overviews import BATTLE, MARKUP, PROFILE, briefing_on


@pytest.fixture(scope="module")
def briefing():
    rows = [*BATTLE, {"report_id": "R4", "수량": 3, "비고": "종\x07소리"}]
    briefing = briefing_on(rows, PROFILE, {"R4": "전차 99대. 종\x07소리."})
    return replace(briefing, synthetic=True)


def written(briefing, folder, **more):
    write_document(briefing, "ko", folder / "briefing.docx", **more)
    return docx.Document(folder / "briefing.docx")


def test_a_doubtful_statement_is_marked_in_looks_and_in_words(briefing, tmp_path):
    paragraphs = written(briefing, tmp_path).paragraphs
    at = next(at for at, one in enumerate(paragraphs) if one.text.startswith("전차 99"))
    (doubted,) = (run for run in paragraphs[at].runs if run.style.name == "Doubted")
    assert doubted.text.startswith("99") and doubted.text.endswith("[?]")
    assert doubted.style.font.underline == docx.enum.text.WD_UNDERLINE.WAVY
    assert paragraphs[at + 1].text.startswith("▲ 표") and "99" in paragraphs[at + 1].text
    assert "합성 데이터" in paragraphs[1].text


def test_past_its_limit_it_keeps_what_matters_and_says_so(briefing, tmp_path):
    paragraphs = written(briefing, tmp_path, most=4).paragraphs
    kept = [one.runs[0].text for one in paragraphs if one.style.name == "Report Heading"]
    assert kept == ["R4", "R0", "R1", "R3"]
    assert any("보고 1건은 이 문서에 싣지 않았습니다" in one.text for one in paragraphs)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice on PATH")
def test_libreoffice_opens_it_with_its_figures_and_pictures_and_markup_is_text(briefing, tmp_path):
    pictures = len(written(briefing, tmp_path).inline_shapes)
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "html", "briefing.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=600)
    page = BeautifulSoup((tmp_path / "briefing.html").read_bytes(), "html.parser")
    lines = [[" ".join(cell.text.split()) for cell in row("td")] for row in page("tr")]
    assert ["홍군", "3", "0", "2"] in lines
    assert [MARKUP, "1", "0", "1"] in lines
    assert f"비고: {MARKUP}" in " ".join(page.text.split())
    assert len(page("img")) == pictures > 5
