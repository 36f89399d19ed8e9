import re
import shutil
import time
from pathlib import Path

import pytest

import sitrep.claims
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.claims.checks import Checks
from sitrep.claims.drafts import Draft, language_of
from sitrep.claims.generate import generate_claims, generator_id
from sitrep.claims.settings import ClaimSettings
from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.language_model import LanguageModelSettings
from sitrep.text.analyser import KiwiAnalyser
from tests.chat_server import Raw, chat_server, completion

PROMPTS = Path(sitrep.claims.__file__).with_name("prompts")
DOCUMENTS = [
    Document(f"d{n}", f"수색대는 전차 {n}대를 발견했다. 포대는 트럭 {n}대를 파괴했다.", "보고서")
    for n in range(21, 27)
]


def korean_model(prompt):
    """Answers each of the four Korean prompts as a good model would."""
    who, what, count, did = re.search(r"(\S+대는) (\S+) (\d+)대를 (\S+)다", prompt).groups()
    return {
        "토픽:": f"토픽: {count}대",
        "질문:": f'"{who} {what}를 몇 대 {did}나요?"',
        "답변:": f"{who} {what} {count}대를 {did}습니다.\n\n더 궁금한 점이 있나요?",
        "오답:": f"{who} {what} {int(count) + 40}대를 {did}습니다.",
    }[prompt.rpartition("\n")[2]]


def run(server, cache, documents=DOCUMENTS, settings=None, **changes):
    settings = settings or ClaimSettings()
    return generate_claims(documents, settings, server.settings(**changes), cache, KiwiAnalyser())


def test_the_korean_prompts_take_a_sentence_through_four_steps(tmp_path):
    with chat_server(korean_model) as server:
        made = run(server, tmp_path, DOCUMENTS[:1])
    assert (made.rejections, made.unfinished) == ({}, ())
    assert sorted(claim.label for claim in made.claims) == ["refuted", "supported"]
    for claim in made.claims:
        assert ("21대" if claim.label == "supported" else "61대") in claim.text
        assert claim.text.endswith("습니다.")
        assert claim.question.endswith("나요?")
        assert (claim.generator, claim.doc_id) == ("mock", "d21")
        assert claim.evidence[0] in DOCUMENTS[0].text
    assert len(server.requests) == 7
    assert all(language_of(sent["messages"][0]["content"]) == "ko" for sent in server.requests)


def test_small_budgets_finish_over_several_nights_and_pay_for_nothing_twice(tmp_path):
    with chat_server(korean_model) as server:
        whole, needed = run(server, tmp_path / "once"), len(server.requests)
        server.requests.clear()
        nights = [run(server, tmp_path / "nightly", max_requests=15) for _ in range(4)]
    assert len(server.requests) == needed == 42
    assert [len(night.unfinished) for night in nights] == [4, 2, 0, 0]
    assert "budget" in nights[0].stopped
    assert not {claim.doc_id for claim in nights[0].claims} & set(nights[0].unfinished)
    assert nights[-1] == whole


def test_each_document_has_its_own_cache_and_a_damaged_reply_is_asked_again(tmp_path):
    with chat_server(korean_model) as server:
        first = run(server, tmp_path)
        server.requests.clear()
        shutil.rmtree(tmp_path / fingerprint("d21"))
        assert not any("21대" in path.read_text("utf-8") for path in tmp_path.rglob("*.json"))
        next((tmp_path / fingerprint("d22")).iterdir()).write_text("{")
        assert run(server, tmp_path) == first
    assert len(server.requests) == 7 + 1


@pytest.mark.parametrize(
    "fault", [lambda: Raw(429), lambda: Raw(200, "{"), lambda: time.sleep(1)], ids=range(3)
)
def test_a_failing_server_leaves_documents_for_later_and_cached_ones_still_come(fault, tmp_path):
    with chat_server(korean_model) as server:
        cached = run(server, tmp_path, DOCUMENTS[-1:])
        server.answer = lambda prompt: fault()
        made = run(server, tmp_path, attempts=2, timeout_seconds=0.1)
    assert made.claims == cached.claims
    assert made.unfinished == tuple(document.doc_id for document in DOCUMENTS[:-1])
    assert made.rejections == {}


@pytest.mark.parametrize(
    ("step", "reply", "reason"),
    [
        ("토픽:", "", "topic_empty"),
        ("토픽:", completion(None), "topic_empty"),
        ("토픽:", "잠수함", "topic_not_in_evidence"),
        ("질문:", completion("수색대는 전차를", "length"), "question_cut_short"),
        ("질문:", Raw(400, "too long"), "question_refused"),
        ("질문:", '{"question": ', "question_not_a_question"),
        ("질문:", "How many tanks were seen?", "question_wrong_language"),
        ("질문:", "가람대교는 언제 개통되었나요?", "question_off_topic"),
        ("답변:", "전차 21대", "answer_not_a_sentence"),
        ("답변:", "수색대는 전차 99대를 발견했습니다.", "answer_not_in_evidence"),
        ("답변:", "수색대는 전차 21대를 발견하지 못했습니다.", "answer_not_in_evidence"),
        ("답변:", "수색대는 전차를 발견했습니다.", "answer_repeats_question"),
        ("오답:", "수색대가 찾아낸 전차는 21대입니다.", "false_answer_same_fact"),
        ("오답:", "수색대는 전차 21대를 발견하지 않았습니다.", "false_answer_negated"),
        ("오답:", "죄송하지만 거짓 정보는 만들 수 없습니다.", "false_answer_off_topic"),
    ],
)
def test_a_bad_reply_is_rejected_and_counted_by_its_reason(step, reply, reason, tmp_path):
    document = Document("d", "수색대는 전차 21대를 발견했다.")
    with chat_server(lambda text: reply if text.endswith(step) else korean_model(text)) as server:
        made = run(server, tmp_path, [document], ClaimSettings(false_share=1))
    assert (made.claims, made.rejections) == ((), {"d": {reason: 1}})


def test_a_server_that_starts_to_refuse_everything_loses_no_document(tmp_path):
    def tiring(prompt):
        return korean_model(prompt) if len(server.requests) <= 2 else Raw(400, "out of credit")

    with chat_server(tiring) as server:
        made = run(server, tmp_path, concurrency=1)
        assert (len(made.unfinished), made.rejections) == (len(DOCUMENTS), {})
        assert "out of credit" in made.stopped
        server.answer = korean_model
        assert len(run(server, tmp_path).claims) == 2 * len(DOCUMENTS)


@pytest.mark.parametrize(("poison", "claims", "left"), [("전차 21", 11, ()), ("21", 10, ("d21",))])
def test_a_prompt_that_breaks_the_server_blocks_no_other(poison, claims, left, tmp_path):
    def brittle(prompt):
        return Raw(500) if poison in prompt else korean_model(prompt) if ":" in prompt else "Yes."

    with chat_server(brittle) as server:
        for _ in range(2):
            made = run(server, tmp_path, concurrency=1, attempts=2)
            assert (len(made.claims), made.unfinished) == (claims, left)


@pytest.mark.parametrize("thoughts", [None, "<think>Let me see"])
def test_a_model_that_only_thinks_is_a_wrong_setting_and_nothing_is_cached(thoughts, tmp_path):
    with chat_server(lambda prompt: completion(thoughts, "length")) as server:
        with pytest.raises(InputError, match="extra_body"):
            run(server, tmp_path)
        server.answer = korean_model
        assert len(run(server, tmp_path).claims) == 2 * len(DOCUMENTS)


def test_a_repeated_question_is_a_duplicate(tmp_path):
    document = Document("d", "수색대는 전차 21대를 발견했다. 어제 수색대는 전차 21대를 발견했다.")
    with chat_server(korean_model) as server:
        made = run(server, tmp_path, [document])
    assert (len(made.claims), made.rejections) == (1, {"d": {"duplicate": 1}})


@pytest.mark.parametrize(
    ("topic", "true", "false", "differs"),
    [
        ("1,200", "The unit has 1,200 trucks.", "The unit has 1,300 trucks.", True),
        ("1,200", "The unit has 1,200 trucks.", "The unit owns 1200.0 lorries or trucks.", False),
        ("3", "The unit has 3 trucks.", "The unit has three trucks.", False),
        ("3", "The unit does not have 3 trucks.", "The unit has 3 trucks.", True),
        ("3", "The unit does not have 3 trucks.", "The unit has 4 trucks.", False),
        ("steel", "The unit has steel trucks.", "The unit has wooden trucks.", True),
        ("steel", "The unit has steel trucks.", "The unit drives steel trucks.", False),
        ("3대", "부대는 트럭 3대를 가졌다.", "부대는 트럭 세 대를 보유합니다.", False),
        ("강철", "부대의 트럭은 강철로 만들었다.", "부대의 트럭은 나무로 만들었습니다.", True),
    ],
)
def test_a_false_answer_has_to_differ_in_fact(topic, true, false, differs):
    question = "What trucks does the unit have? 부대의 트럭은?"
    draft = Draft(Document("d", true), true, language_of(true), True, topic, question, true)
    assert Checks(KiwiAnalyser()).false_answer(draft, false) == ("" if differs else "same_fact")


def test_a_user_replaces_the_prompts_and_the_generator_id_follows(tmp_path):
    own = ClaimSettings(prompts=str(tmp_path))
    model = LanguageModelSettings(model="a", url="http://127.0.0.1:1")
    built_in, text = generator_id(ClaimSettings(), model), (PROMPTS / "ko.toml").read_text("utf-8")
    (tmp_path / "ko.toml").write_text(text, "cp949")
    assert generator_id(own, model.model_copy(update={"concurrency": 9})) == built_in
    (tmp_path / "ko.toml").write_text(text.replace("토픽만 출력", "짧게 출력"), "utf-8-sig")
    others = (
        generator_id(own, model),
        generator_id(ClaimSettings(false_share=0.3), model),
        generator_id(ClaimSettings(), model.model_copy(update={"model": "b"})),
        generator_id(ClaimSettings(), LanguageModelSettings()),
    )
    assert len({built_in, *others}) == 5
    with chat_server(korean_model) as server:
        run(server, tmp_path / "cache", DOCUMENTS[:1], own)
    assert "짧게 출력" in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Key phrase:", "{answer}", "topic.template takes"),
        ("[question]", "[question", "not valid TOML"),
        ('topic = "1987"', "", "examples: 0: topic"),
    ],
)
def test_a_wrong_prompt_file_is_named(old, new, cause, tmp_path):
    (tmp_path / "en.toml").write_text((PROMPTS / "en.toml").read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        generator_id(ClaimSettings(prompts=str(tmp_path)), LanguageModelSettings(model="m"))
