import html
import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from sitrep import Table, linearize
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.linearize import Mark
from sitrep.writer.pieces import learn_pieces, words
from sitrep.writer.slots import Formula, Slot
from sitrep.writer.vocabulary import Vocabulary

MARKS = [mark.value for mark in Mark]
TEXTS = st.lists(st.text() | st.sampled_from([*MARKS, "&lt;", "▁", "<0x41>", " ", "전차"])).map(
    "".join
)
TABLES = st.lists(
    st.dictionaries(TEXTS, TEXTS, min_size=1, max_size=4), min_size=1, max_size=4
).map(Table.from_rows)
VOCABULARY = Vocabulary(
    learn_pieces(Counter(words(" 전차 12대를 <c> </v> 관측함" * 5)), 100),
    (Slot(Formula("수량", ""), True),),
)


@given(TABLES)
def test_the_linearized_form_gives_back_its_table_whatever_the_cells_hold(table):
    found = re.findall(r"<c>(.*?)</c> <v>(.*?)</v>", linearize(table), re.DOTALL)
    assert [
        (
            html.unescape(name.strip(" ")),
            tuple(html.unescape(c.strip(" ")) for c in cells.split("<s>")),
        )
        for name, cells in found
    ] == [(field, table.column(field)) for field in table.fields]


@given(TEXTS)
def test_any_text_survives_the_vocabulary_and_gives_only_text_tokens(text):
    ids = VOCABULARY.encode([text])
    assert all(isinstance(VOCABULARY.tokens[index], bytes) for index in ids)
    assert "".join(VOCABULARY.decode(ids)) == text


@given(TABLES)
def test_the_models_input_has_exactly_the_tables_structure(table):
    tokens = Counter(VOCABULARY.tokens[i] for i in TableEncoder(VOCABULARY, {}, 99).ids(table))
    assert tokens[Mark.FIELD] == tokens[Mark.END_VALUE] == len(table.fields)
    assert tokens[Mark.NEXT_ROW] == len(table.fields) * (len(table.rows) - 1)


def test_the_order_of_columns_and_a_new_column_do_not_change_the_input():
    encoder = TableEncoder(VOCABULARY, {"report": ("종류", "수량")}, 99)
    usual = encoder.encode(Table.from_rows([{"종류": "전차", "수량": "12"}]))
    changed = encoder.encode(Table.from_rows([{"비고": "x", "수량": "12", "종류": "전차"}]))
    assert (changed.ids, changed.unknown_fields) == (usual.ids, ("비고",))
