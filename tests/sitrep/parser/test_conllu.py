import pytest

from sitrep.text.conllu import read_sentence, read_sentences


def line(number, form, lemma=None, xpos="NNG", head=0, relation="root", misc="_"):
    return f"{number}\t{form}\t{lemma or form}\tX\t{xpos}\t_\t{head}\t{relation}\t_\t{misc}\n"


def test_a_sentence_is_written_as_it_was_read():
    block = (
        "# sent_id = 7\n# text = 적이 왔다.\n"
        + line(1, "적이", "적+이", "NNG+JKS", 2, "nsubj")
        + line(2, "왔다", "오+았+다", "VV+EP+EF", misc="SpaceAfter=No")
        + line(3, ".", xpos="SF", head=2, relation="punct")
    )
    sentence = read_sentence(block)
    assert (sentence.text, sentence.sent_id) == ("적이 왔다.", "7")
    assert sentence.tokens[1].morphemes == ("오", "았", "다")
    assert sentence.conllu() == block
    assert read_sentences(f"\ufeff{block}\n\n{block}".replace("\n", "\r\n")) == [sentence] * 2


def test_the_text_comment_decides_on_spaces_unless_it_is_another_text():
    words = line(1, "끝") + line(2, ".", head=1, relation="punct")
    assert read_sentence("# text = 끝.\n" + words).text == "끝."
    assert read_sentence("# text = 다른 글\n" + words).text == read_sentence(words).text == "끝 ."


def test_multiword_tokens_give_their_words_and_empty_nodes_nothing():
    block = "1-2\t난\t_\t_\t_\t_\t_\t_\t_\t_\n" + line(1, "나") + line(2, "는", head=1)
    sentence = read_sentence(block + "2.1\t_\t_\t_\t_\t_\t_\t_\t1:dep\t_\n" + line(3, "적", head=1))
    assert sentence.text == "나는 적"


@pytest.mark.parametrize(
    ("word", "morphemes"),
    [
        (("C++를", "C+++를", "SL+JKO"), ("C++", "를")),
        (("1+1", "1+++1", "SN+SW+SN"), ("1", "+", "1")),
        (("+", "+", "+SW"), ("+",)),
        (("전차", "_", "_"), ("전차",)),
        (("있다", "있", "px+ef", 0, "root", "OrigLemma=있+다"), ("있", "다")),
    ],
)
def test_morphemes_are_cut_to_match_the_tags(word, morphemes):
    assert read_sentence(line(1, *word)).tokens[0].morphemes == morphemes


def test_a_sentence_may_have_no_heads():
    assert not read_sentence(line(1, "적", head="_", relation="_")).has_tree


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("# text = 적\n", "no words"),
        (line(1, "적").replace("\t", " "), "1 columns"),
        (line(1, "적") + line(1, "적"), "Word 2 has the ID 1"),
        (line(1, "적", head="x"), "HEAD x"),
        (line(1, "적", head=2), "has 1 words"),
        (line(1, "적", relation="_"), "needs a DEPREL"),
        (line(1, "적") + line(2, "적"), "one root"),
        (line(1, "적") + line(2, "적", head="_"), "Word 2 has no HEAD"),
        (line(1, "적") + line(2, "적", head=3) + line(3, "적", head=2), "cycle"),
        (line(1, "적이", "적이", "NNG+JKS"), "one for each"),
        (line(1, "적이", "적+이", "NNG"), "one for each"),
    ],
)
def test_a_broken_sentence_is_refused_with_its_cause(block, cause):
    with pytest.raises(ValueError, match=cause):
        read_sentence(block)
