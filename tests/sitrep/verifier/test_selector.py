from itertools import islice

import torch

from sitrep.training.job import Job
from sitrep.verifier.agent import Agent, Environment, learning
from sitrep.verifier.dqn import NONE, Encodings, kept
from sitrep.verifier.replay import Replay
from sitrep.verifier.settings import SelectorSettings


def task(claims=240):
    """Two of five pieces are gold. One feature marks them, and another gives their label."""
    torch.manual_seed(0)
    gold, labels = torch.rand(claims, 5).argsort(1) < 2, torch.randint(2, (claims,))
    pieces = torch.randn(claims, 5, 8) / 10
    pieces[..., 0] += gold
    pieces[..., 1] += gold * (2 * labels[:, None] - 1)
    encodings = Encodings(torch.zeros(claims, 8), pieces, torch.ones(claims, 5, dtype=bool))
    return Environment(encodings, gold, labels)


def settings(steps):
    schedule = {"steps": steps, "batch_size": 4, "optimizer": "adamw", "learning_rate": 0.008}
    return SelectorSettings(
        width=16, exploration=80, schedule=schedule | {"checkpoint_seconds": 0, "precision": "fp32"}
    )


def test_the_dqn_learns_the_known_best_policy_and_its_values():
    environment, chosen = task(), settings(250)
    agent = Agent(environment, chosen)
    list(learning(agent, range(200), range(0), chosen, Job()))
    unseen = torch.arange(200, 240)
    actions, values = agent.online.play(environment.encodings, unseen, 3)
    labels, each = environment.labels[unseen], torch.arange(40)
    assert torch.equal(values.amax(2).argmax(1), labels)
    # Both gold pieces come first, since a later reward is discounted.
    taken = environment.gold[unseen].gather(1, actions[each, labels, :2])
    assert taken.float().mean() >= 0.95
    best = values[each, labels].mean(0)
    torch.testing.assert_close(best, torch.tensor([1.95, 1, 0]), atol=0.3, rtol=0)
    assert abs(values[each, 1 - labels, 0].mean() + 0.95**2) < 0.3


def test_a_resumed_selector_repeats_an_uninterrupted_one(tmp_path):
    def train(job, stop=None):
        agent = Agent(task(), settings(6))
        list(islice(learning(agent, range(200), range(0), settings(6), job), stop))
        return agent.state_dict()

    train(Job(checkpoint=tmp_path / "at"), stop=1)
    torch.testing.assert_close(train(Job(checkpoint=tmp_path / "at")), train(Job()))


def test_an_episode_ends_when_no_piece_is_left():
    agent = Agent(task(), settings(1))
    encodings = Encodings.of([torch.randn(2, 8), torch.randn(5, 8)])
    actions, values = agent.online.eval().play(encodings, torch.arange(2), 3, epsilon=0.5)
    assert actions[0].tolist() == [[0, NONE, NONE]] * 2
    assert all(len(set(episode)) == 3 for episode in actions[1].tolist())
    assert kept(actions[0, 0].tolist(), values[0, 0].tolist(), margin=-9) == [0]


def test_a_set_ends_at_the_highest_value_or_where_it_falls_below_the_margin():
    assert kept([4, 2, 0], [1.9, 1.0, 0.1], None) == [4]
    assert kept([4, 2, 0], [1.9, 1.0, 0.1], 0.5) == [4, 2]
    assert kept([4, 2, 0], [0.2, 0.9, 0.1], None) == [4, 2]


def test_replay_prefers_large_errors_and_weighs_them_down():
    torch.manual_seed(0)
    replay = Replay(4, 1)
    replay.add(torch.arange(2)[:, None])
    replay.update(torch.arange(2), torch.tensor([0.09, -0.99]))
    places, weights = replay.sample(4000, beta=1)
    assert set(places.tolist()) == {0, 1}
    assert abs(places.float().mean() - 1 / (1 + 0.1**0.6)) < 0.03
    assert abs(weights[places == 0].sum() / weights[places == 1].sum() - 1) < 0.15
