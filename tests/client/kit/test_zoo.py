"""The PettingZoo environments."""

import warnings

import pytest

from pencilgames.client import Refused, pettingzoo_env
from pencilgames.protocol.games import GAMES

with warnings.catch_warnings(action="ignore"):
    zoo_test = pytest.importorskip("pettingzoo.test")

# Its checks warn of any observation with a mask in it, except in PettingZoo's own games.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TABLES = [(name, seats) for name, game in GAMES.items() for seats in sorted({2, game.max_seats})]


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_pettingzoo_accepts_it(game, seats):
    zoo_test.api_test(pettingzoo_env(game, seats), num_cycles=200)
    zoo_test.seed_test(lambda: pettingzoo_env(game, seats), num_cycles=20)


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_masked_actions_lead_to_an_end_with_rewards(game, seats):
    env, rewards = pettingzoo_env(game, seats, render_mode="ansi"), {}
    env.reset(seed=1)
    for agent in env.agents:
        env.action_space(agent).seed(1)
    with pytest.raises(Refused):
        env.step(len(env.action_names))
    with pytest.raises(Refused, match="An action is a number"):
        env.step("b2")
    board = env.render()
    for agent in env.agent_iter():
        seen, reward, terminated, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        if terminated:
            rewards[agent] = reward
        env.step(None if terminated else env.action_space(agent).sample(seen["action_mask"]))
    assert len(rewards) == seats
    assert set(rewards.values()) in ({1, -1}, {0})
    assert env.render() != board


def test_a_fleet_and_a_salvo_are_built_up_in_secret():
    def after(*names):
        env = pettingzoo_env("battleship")
        env.reset(seed=1)
        for name in names:
            env.step(env.action_names.index(name))
        return env

    across, down = ("1-A", "3-A", "5-A", "7-A"), ("1-A down", "1-C down", "1-E down", "1-G down")
    assert after(*across[:3]).agent_selection == "player_0"
    assert after(*across).agent_selection == "player_1"
    one, other = (after(*fleet, *across, "9-J") for fleet in (across, down))
    assert one.agent_selection == "player_0"
    assert one.observe("player_0")["action_mask"].sum() == 99
    assert (
        one.observe("player_0")["observation"] != other.observe("player_0")["observation"]
    ).any()
    assert (
        one.observe("player_1")["observation"] == other.observe("player_1")["observation"]
    ).all()
