import pytest

from sitrep.simulator.treebank import simulate_treebank
from sitrep.text.conllu import read_sentences


@pytest.fixture(scope="package")
def sentences(tmp_path_factory):
    [path] = simulate_treebank(tmp_path_factory.mktemp("inbox"), 260)
    return read_sentences(path.read_text("utf-8"))
