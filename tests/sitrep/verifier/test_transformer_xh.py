import pytest
import torch

from sitrep.text.encoder import Encoder
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.verifier.evidence import Piece
from sitrep.verifier.nodes import NodeReader
from sitrep.verifier.settings import GraphSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.xh import JointLoss, TransformerXH

CLAIM = Statement("전차는 12대다.", "전차는 몇 대인가?")
TEXTS = ["1대대는 전차 12대를 가졌다.", "비가 온다.", "The bridge at the river carries 40 tons."]


@pytest.fixture
def network():
    torch.manual_seed(0)
    encoder = Encoder.create(EncoderSettings(width=64, layers=3), [*TEXTS, CLAIM.query] * 2)
    network = TransformerXH(encoder, GraphSettings(hops=2)).eval()
    for hop in network.hops:
        torch.nn.init.normal_(hop.combine.weight, std=0.1)
    return network


def batch(network, *graphs):
    reader = NodeReader(network.encoder.subwords, 256)
    return reader.batch([[reader.node(CLAIM, Piece("d", "", t, 0.3)) for t in g] for g in graphs])


def test_the_verdict_ignores_node_order(network):
    forward, backward = network(**batch(network, TEXTS)), network(**batch(network, TEXTS[::-1]))
    torch.testing.assert_close(forward.labels, backward.labels)
    torch.testing.assert_close(forward.relevance, backward.relevance.flip(0))


def test_the_verdict_ignores_padding_and_other_graphs(network):
    alone = network(**batch(network, TEXTS[:2], TEXTS[:1]))
    padded = network(**batch(network, TEXTS[:2], TEXTS[:1], [TEXTS[2] * 4, *TEXTS]))
    torch.testing.assert_close(alone.labels, padded.labels[:2])


def test_a_node_hears_of_another_only_through_hop_attention(network):
    def change():
        states = (network(**batch(network, [TEXTS[0], other])).states[0] for other in TEXTS[1:])
        return torch.dist(*states).item()

    assert change() > 0.01
    for hop in network.hops:
        hop.combine.weight.data[:, network.encoder.width :] = 0
    assert change() < 1e-4


def test_the_loss_is_the_mixtures_cross_entropy_plus_the_nodes(network):
    nodes, gold = batch(network, TEXTS), torch.tensor([1.0, 0, 0])
    output = network(**nodes)
    mixture = (output.relevance.softmax(0)[:, None] * output.node_labels.exp()).sum(0)
    evidence = torch.nn.functional.binary_cross_entropy(output.relevance.sigmoid(), gold)
    loss = JointLoss(network)(torch.tensor([1]), gold, torch.full((3,), 1 / 3), **nodes)
    torch.testing.assert_close(loss, evidence - mixture[1].log())


def test_the_shortened_last_layer_equals_the_whole_one(network):
    nodes, layer = batch(network, TEXTS), network.encoder.body.layers[-1]
    states, mask = network.encoder.body.embed(nodes["ids"]), nodes["mask"]
    torch.testing.assert_close(layer(states, mask, 1), layer(states, mask)[:, :1])


def test_long_evidence_is_read_where_it_is_most_like_the_claim(network):
    reader = NodeReader(network.encoder.subwords, 64)
    node = reader.node(CLAIM, Piece("d", "", f"{TEXTS[2] * 9} 전차는 12대다. {TEXTS[2] * 9}", 0))
    (twelve,) = network.encoder.subwords.encode(["12대다"])
    assert node.cut and len(node.ids) == 64
    assert set(twelve.ids[-3:-1]) <= set(node.ids[node.claim_tokens :])
