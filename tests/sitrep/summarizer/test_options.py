import pytest

from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.language_model import LanguageModel, LanguageModelSettings
from sitrep.language_model.model import Reply
from sitrep.summarizer import corpus
from sitrep.summarizer.profile import Profile
from sitrep.summarizer.summarizer import Summarizer
from sitrep.summarizer.translation import keeps_numbers

SEEN = "1대대는 0730에 철원에서 전차 12대를 관측함."
REPORTS = [
    SEEN,
    "2대대는 0810에 화천에서 전차 3대를 관측함.",
    "3대대는 0900에 양구군에서 전차 5대를 관측함.",
    "보급 차량이 고장으로 크게 지연됨.",
    "야간 사격 훈련은 성공적이었고 통신도 원활했음.",
    "The harbour radar tracked two ships.",
]

summarize = Summarizer().summarize


def indices(documents=REPORTS, **options):
    return [sentence.index for sentence in summarize(documents, **options).sentences]


class Scripted(LanguageModel):
    def __init__(self, *replies):
        super().__init__(LanguageModelSettings())
        self.script, self.asked = replies, []

    def replies(self, prompts, max_tokens):
        self.asked += [prompt.text for prompt in prompts]
        return enumerate(self.script[: len(prompts)])


def test_the_budget_is_in_sentences_words_or_a_share():
    assert len(indices()) == 3
    assert len(indices(sentences=5)) == 5
    assert len(indices(ratio=0.34)) == 2
    assert len(indices(ratio=0.01)) == 1
    assert len(indices(words=13)) == 2
    assert len(indices(words=999)) == 6
    assert len(indices(words=999, sentences=1)) == 1
    assert summarize(SEEN, words=2).notes == ("No sentence fits in 2 words. The shortest has 6.",)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SEEN, "0730에 철원에서 1대대가 전차 12대를 관측했습니다"),
        ("The battery is good.", "battery  is GOOD !"),
    ],
)
def test_a_rewording_is_a_duplicate(first, second):
    assert [s.repeats for s in summarize([first, second]).sentences] == [2]
    assert summarize(second, already_read=first).notes == ("Nothing is new.",)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SEEN, SEEN.replace("12", "13")),
        (SEEN, SEEN.replace("철원", "화천")),
        (SEEN, SEEN.replace("관측함", "관측하지 못함")),
        ("북위 37.300에서 관측함.", "북위 37.301에서 관측함."),
        ("기온은 -5도였다.", "기온은 5도였다."),
        ("전차 세 대를 보았다.", "전차 네 대를 보았다."),
        ("철원에서 화천으로 이동함.", "화천에서 철원으로 이동함."),
        ("전차 3대와 장갑차 5대를 봄.", "전차 5대와 장갑차 3대를 봄."),
        ("적군이 공격할 예정임.", "적군이 공격함."),
        ("Company A saw 3 tanks near Paju.", "Company A saw 4 tanks near Paju."),
        ("Tanks are in sector A.", "Tanks are in sector B."),
        ("Tanks left from Paju to Seoul.", "Tanks left from Seoul to Paju."),
    ],
)
def test_reports_that_differ_in_a_number_a_place_or_a_denial_are_not_duplicates(first, second):
    assert indices([first, first, second]) == [0, 2]
    assert indices([first, second], already_read=first) == [1]


def test_a_restatement_gives_way_to_anything_new():
    again = SEEN.replace("관측함", "다시 분명히 관측함")
    assert indices([SEEN, again, "비가 그쳤다."], sentences=2)[1] == 2
    assert indices([again, again, REPORTS[1], "비가 그쳤다."], already_read=SEEN, sentences=2) == [
        2,
        3,
    ]


@pytest.mark.parametrize("method", ["consensus", "lead", "textrank", "clustering"])
def test_a_query_a_profile_and_what_was_read_each_change_the_choice(method):
    def chosen(**options):
        return indices(method=method, sentences=1, **options)

    assert chosen()[0] in (0, 1, 2)
    assert chosen(query="차량의 고장") == [3]
    assert chosen(query="양구") == chosen(query="3대대") == [2]
    assert chosen(query="ship") == [5]
    assert chosen(profile=Profile(likes=("야간 사격",))) == [4]
    assert chosen(profile=Profile(dislikes=("전차",)))[0] > 2
    assert chosen(already_read=REPORTS[:3])[0] > 2


def test_options_combine_and_say_why_nothing_is_left():
    assert indices(query="전차", already_read=SEEN, profile=Profile(dislikes=("화천",))) == [2]
    assert summarize(REPORTS, query="잠수함").notes == ("No sentence has a word of the query.",)
    assert summarize(REPORTS, query="전차", sentiment="positive").notes == (
        "No sentence is positive.",
    )
    assert "1대대" not in summarize(REPORTS[:3], method="templates", already_read=SEEN).text


def test_a_profile_is_saved_and_loaded(tmp_path):
    profile = Profile(('K-21 "장갑차"',), ("기상",), {"대인 지뢰": 2.5})
    profile.save(tmp_path / "me.toml")
    assert Profile.load(tmp_path / "me.toml") == profile


def test_sentiment_sorts_opinions_in_both_languages_and_heeds_negation():
    reviews = [
        *("The screen is great.", "화면이 선명하고 고장이 없다.", "It is not bad."),
        *("The keys aren't very good.", "배터리가 별로 좋지 않아요.", "소리가 안 좋다."),
        *("It comes in a box.", "상자는 파란색이다."),
    ]
    found = [indices(reviews, sentiment=s, ratio=1) for s in ("positive", "negative", "neutral")]
    assert found == [[0, 1, 2], [3, 4, 5], [6, 7]]


def test_an_indicative_summary_describes_the_documents():
    documents = [Document(str(at), text, "상황 보고") for at, text in enumerate(REPORTS)]
    text = summarize(documents, indicative=True).text
    assert (
        text.startswith("「상황 보고」 등 문서 6건의 문장 6개는 전차, 관측") and "0730" not in text
    )
    assert summarize("Batteries died. New batteries came.", indicative=True, words=7).text == (
        "2 sentences in 1 document, about Batteries."
    )


def test_mixed_korean_and_english_share_their_latin_words():
    mixed = ["비가 왔다.", "Patriot 포대가 Radar를 켰다.", "Patriot radars were on.", "We ate."]
    assert indices(mixed, method="lexrank", sentences=2) == [1, 2]
    assert indices(mixed, query="radar") == [1, 2]


def test_a_translation_is_kept_only_if_its_numbers_are():
    good = "The 1st Battalion saw 12 tanks in Cheorwon at 0730."
    model = Scripted(
        Reply(good),
        Reply("The 2nd saw 30 tanks at 0810."),
        Reply(REPORTS[2]),
        Reply("A", "cut_short"),
    )
    documents = [*REPORTS[:4], REPORTS[5]]
    summary = Summarizer(language_model=model).summarize(documents, ratio=1, language="en")
    assert [one.text for one in summary.sentences] == [good, *documents[1:]]
    assert summary.sentences[0].original == SEEN
    assert model.asked == REPORTS[:4]
    assert len(summary.notes) == 3 and "changed its numbers" in summary.notes[0]


def test_numbers_may_change_their_spelling_but_not_their_value():
    assert keeps_numbers("3월 14일 07시 30분, 1,200명", "1200 men at 7:30 on March 14")
    assert not keeps_numbers("37.300", "37.3")
    assert not keeps_numbers("-5도", "5 degrees")
    assert not keeps_numbers("전차 2대, 트럭 2대", "2 tanks and trucks")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "magic"}, "no method named magic"),
        ({"method": "supervised"}, "not been trained"),
        ({"method": "neural"}, "not been trained"),
        ({"method": "predicates"}, "needs a parser"),
        ({"ratio": 30}, "at most 1"),
        ({"sentences": 0}, "at least 1"),
        ({"query": " ."}, "no word"),
        ({"sentiment": "angry"}, "no sentiment"),
        ({"language": "en"}, "needs a language model"),
        ({"already_read": [3]}, "not int"),
    ],
)
def test_a_request_that_cannot_be_met_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        summarize("Tanks moved.", **options)


def test_limits_are_stated_and_nothing_is_cut_silently(monkeypatch):
    summary = summarize(["word " * 3000, "Tanks moved."])
    assert summary.text == "Tanks moved." and "left out: 1" in summary.notes[0]
    monkeypatch.setattr(corpus, "MAX_SENTENCES", 2)
    with pytest.raises(InputError, match="more than 2 sentences"):
        summarize(REPORTS)
