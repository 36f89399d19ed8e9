import gzip
import tarfile
from email.message import EmailMessage
from unicodedata import normalize

import pytest

from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.reading import prose
from sitrep.reading.prose import read_prose

KOREAN = "1대대는 0730에 철원에서 전차 12대를 관측함.\n똠방 고개는 조용함."


@pytest.fixture
def opened(tmp_path):
    def read(name, content, encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_prose(tmp_path / name, encoding)

    return read


def mail(subject, body, hour=9, charset="utf-8", subtype="plain", **headers):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", subject
    message["Date"] = f"Sat, 14 Mar 2026 {hour:02}:00:00 +0900"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body, charset=charset, subtype=subtype, cte="base64")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((KOREAN, name) for name in ("utf-8", "utf-8-sig", "cp949", "utf-16")),
        ("The room’s view is good.\nIt’s great.", "cp1252"),
        ("The café asks £40 a night.", "cp1252"),
    ],
)
def test_the_encoding_is_detected_and_line_ends_are_plain(opened, text, encoding):
    content = text.replace("\n", "\r\n").encode(encoding)
    assert opened("보고.txt", content) == [Document("보고", text)]


def test_packed_and_decomposed_text_reads_the_same(opened):
    content = gzip.compress(normalize("NFD", KOREAN).encode())
    assert opened("a.txt.gz", content) == [Document("a", KOREAN)]


def test_what_a_reader_cannot_see_is_dropped(opened):
    assert opened("a.txt", "\x1b[32m전차\u200b\xa03대\x1b[0m")[0].text == "전차 3대"


def test_a_named_encoding_is_obeyed(opened):
    assert (
        opened("a.txt", "戦車を見た。".encode("shift_jis"), "shift_jis")[0].text == "戦車を見た。"
    )


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.eml", "a.mbox"])
def test_an_empty_file_has_no_document(opened, name):
    assert opened(name, "") == opened(name, " \n") == []


@pytest.mark.parametrize(
    ("name", "content", "encoding", "cause"),
    [
        ("a.txt", (KOREAN * 9).encode()[:-2], None, "line 10 has bytes"),
        ("a.txt", b"text", "utf-99", "not an encoding"),
        ("a.txt", b"%PDF-1.7", None, "PDF"),
        ("a.txt", b"a\0\0\0b\1\0", None, "not text"),
        ("a.eml", b"Only a body.\n", None, "no e-mail headers"),
        ("a.html", b"x" * 2000, None, "limit"),
    ],
)
def test_what_is_not_prose_is_refused_by_name(opened, monkeypatch, name, content, encoding, cause):
    monkeypatch.setattr(prose, "MAX_MARKUP_BYTES", 1000)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        opened(name, content, encoding)


def test_a_page_gives_its_title_and_only_its_running_text(opened):
    page = """<!doctype html><html><head><title>상황 &amp; 보고</title><style>p {}</style></head>
    <body><header>로고</header><nav>메뉴</nav><!-- 주석 --><p>전차 <b>12</b>대를
    관측함.<br>이동 중임.</p><script>x = 1</script><p hidden>숨김</p>
    <table><tr><td>1대대</td><td>3명</td></tr></table><footer>저작권</footer></body></html>"""
    text = "전차 12대를 관측함.\n이동 중임.\n\n1대대 3명"
    assert opened("a.HTML", page) == [Document("a", text, "상황 & 보고")]


def test_deeply_nested_html_is_read(opened):
    assert opened("a.html", "<div>" * 3000 + "깊다.")[0].text == "깊다."


def test_markdown_loses_its_marks_and_keeps_a_date_that_opens_a_line(opened):
    source = (
        "# 제목\n\n2026. 3. 14. **훈련**을 [시작](http://example.org)함.\n\n- 하나\n- <부대> 둘\n"
    )
    text = "2026. 3. 14. 훈련을 시작함.\n\n하나\n\n<부대> 둘"
    assert opened("a.md", source) == [Document("a", text, "제목")]
    assert opened("a.md", '---\ntitle: "앞"\n---\n본문.\n') == [Document("a", "본문.", "앞")]


@pytest.mark.parametrize(
    "rest",
    [
        "\n-- \n작전과\n",
        "\n감사합니다.\n작전장교 드림\n02-000-0000\n",
        "\nOn Sat, 14 Mar 2026, a@example.org wrote:\n> 이전 글이다.\n",
        "\n-----Original Message-----\nFrom: b\nSent: today\n\n이전 글이다.\n",
        "\n보낸 사람: b\n보낸 날짜: 어제\n\n이전 글이다.\n",
    ],
)
def test_a_message_loses_its_greeting_quotation_and_signature(opened, rest):
    content = mail("RE: 훈련", f"안녕하세요.\n훈련은 14일이다.\n{rest}", charset="euc-kr")
    assert opened("a.eml", content) == [Document("a", "훈련은 14일이다.", "훈련")]


def test_forwarded_text_and_what_follows_a_thank_you_are_kept(opened):
    body = "Thanks.\nThe drill moved.\n\n--- Forwarded message ---\n\nIt is on Monday."
    assert opened("a.eml", mail("Fwd: Drill", body))[0].text == (
        "Thanks.\nThe drill moved.\n\nIt is on Monday."
    )


def test_a_mailbox_gives_a_document_a_thread_in_the_order_sent(opened):
    messages = [
        mail("Re: Drill", "<p>Second.</p><blockquote>First.</blockquote>", 10, subtype="html"),
        mail("Drill", "First.", 9, Message_ID="<1@example.org>"),
        mail("Lunch", "Rice.", 11),
        mail("New subject", "Third.", 12, In_Reply_To="<1@example.org>"),
    ]
    box = b"\n".join(b"From a@example.org Sat Mar 14 09:00:00 2026\n" + one for one in messages)
    assert opened("box.mbox", box) == [
        Document("box#1", "First.\n\nSecond.\n\nThird.", "Drill"),
        Document("box#2", "Rice.", "Lunch"),
    ]


@pytest.mark.real_data
def test_every_opinosis_topic_is_read_right_with_no_option(shared, opened):
    with tarfile.open(shared / "data/opinosis/opinosis.tar.gz") as archive:
        files = [archive.extractfile(m).read() for m in archive if m.name.endswith(".data")]
    legacy = [raw for raw in files if "\ufffd" in raw.decode(errors="replace")]
    assert len(legacy) == 17
    for raw in files:
        text = raw.decode("cp1252" if raw in legacy else "utf-8")
        assert opened("topic.txt.data", raw)[0].text.split() == text.split()
