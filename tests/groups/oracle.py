"""The paper's equations as plain scalar loops, with NumPy's generator."""

from collections import namedtuple
from itertools import product

import numpy as np
from numba import njit

Setting = namedtuple(
    "Setting",
    "network_discount strategy_discount network_tremble strategy_tremble network_speed "
    "strategy_speed symmetric each_interaction each_visit by_role",
)


def rules(states):
    """Every map from n inputs to n outputs, in the engine's order."""
    return [rule[::-1] for rule in product(range(states), repeat=states)]


def success_matrix(params):
    """The chance of the right action, for each sender rule and receiver rule."""
    n, first = params.states, params.first_state_probability or 1 / params.states
    chances = [first] + [(1 - first) / (n - 1)] * (n - 1)
    return np.array(
        [
            [sum(chances[t] for t in range(n) if acts[sends[t]] == t) for acts in rules(n)]
            for sends in rules(n)
        ],
        float,
    )


def start(params):
    """Uniform weights, and the rest of what `play` takes."""
    allowed = 1.0 - np.eye(params.agents)
    if params.network:
        import networkx as nx

        allowed = nx.to_numpy_array(params.network.graph())
    partners = np.argsort(-allowed, axis=1, kind="stable")
    links = params.link_weight * allowed / allowed.sum(1, keepdims=True)
    by_role = params.strategy_vectors == "by role"
    strategies = np.full((1 + by_role, params.agents, params.strategies), params.strategy_weight)
    scale = 0.5 if params.role_payoffs == "mean" else 1.0
    as_receiver = success_matrix(params)
    as_sender = as_receiver * (1 - params.conflict) + (1 - as_receiver) * params.conflict
    setting = Setting(
        *(
            params.rate(of, name)
            for name in ("discount", "tremble")
            for of in ("network", "strategy")
        ),
        params.network_speed,
        params.strategy_speed,
        params.symmetric,
        params.discounting == "each interaction",
        params.strategy_draws == "each visit",
        by_role,
    )
    fixed = (
        (partners, allowed.sum(1).astype(int)),
        (scale * as_sender, scale * as_receiver),
        setting,
    )
    return links, strategies, *fixed


@njit(cache=True)
def choose(weights, random):
    target = random.random() * weights.sum()
    for choice in range(len(weights)):
        target -= weights[choice]
        if target < 0:
            return choice
    return weights.argmax()


@njit(cache=True)
def choose_strategy(weights, tremble, random):
    """Equation 2."""
    if random.random() < tremble:
        return int(random.random() * len(weights))
    return choose(weights, random)


@njit(cache=True, inline="always")
def payoff(own, other, tables):
    size = len(tables[0])
    return tables[0][own // size, other % size] + tables[1][other // size, own % size]


@njit(cache=True)
def learn(links, strategies, tables, setting, hosts, visiting, hosting):
    """Equations 3 and 4."""
    keep_links, keep_strategies = 1 - setting.network_discount, 1 - setting.strategy_discount
    if not setting.each_interaction:
        links *= keep_links
        strategies *= keep_strategies
    for i, j in enumerate(hosts):
        earned = payoff(hosting[i], visiting[i], tables)
        if setting.each_interaction:
            strategies[-1, j] *= keep_strategies
            if setting.symmetric:
                links[j] *= keep_links
        strategies[-1, j, hosting[i]] += setting.strategy_speed * earned
        if setting.symmetric:
            links[j, i] += setting.network_speed * earned
    for i, j in enumerate(hosts):
        earned = payoff(visiting[i], hosting[i], tables)
        if setting.each_interaction:
            strategies[0, i] *= keep_strategies
            links[i] *= keep_links
        strategies[0, i, visiting[i]] += setting.strategy_speed * earned
        links[i, j] += setting.network_speed * earned


@njit(cache=True)
def play(links, strategies, graph, tables, setting, rounds, random):
    partners, degrees = graph
    hosts, visiting, hosting, held = np.zeros((4, len(links)), np.int64)
    for _ in range(rounds):
        for i in range(len(links)):
            # Equation 1.
            if random.random() < setting.network_tremble:
                hosts[i] = partners[i, int(random.random() * degrees[i])]
            else:
                hosts[i] = choose(links[i], random)
            visiting[i] = held[i] = choose_strategy(
                strategies[0, i], setting.strategy_tremble, random
            )
            if setting.by_role and not setting.each_visit:
                held[i] = choose_strategy(strategies[1, i], setting.strategy_tremble, random)
        for i, j in enumerate(hosts):
            if setting.each_visit:
                hosting[i] = choose_strategy(strategies[-1, j], setting.strategy_tremble, random)
            else:
                hosting[i] = held[j]
        learn(links, strategies, tables, setting, hosts, visiting, hosting)


def shares(weights):
    return weights / weights.sum(-1, keepdims=True)


def simulate(params, seed):
    links, strategies, *fixed = start(params)
    play(links, strategies, *fixed, params.rounds, np.random.default_rng(seed))
    return shares(links), shares(strategies).mean(0)


def diffuse(run, members, random, both_ways=True, steps=8):
    """The share informed at each step of one trial, drawing every partner and strategy."""
    visits, plays = shares(run.visit_chances().astype(float)), run.strategy_chances().astype(float)
    success = success_matrix(run.params)
    informed, curve = {random.choice(members)}, []
    for _ in range(steps + 1):
        curve.append(len(informed) / len(members))
        for i in random.permutation(members):
            j = choose(visits[i], random)
            a, b = choose(plays[i], random), choose(plays[j], random)
            understood = j in members and payoff(a, b, (success, success)) > 2 - 1e-9
            if understood and (i in informed or (both_ways and j in informed)):
                informed |= {i, j}
    return curve
