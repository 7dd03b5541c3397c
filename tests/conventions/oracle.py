"""The model as the paper tells it: every game is played, and every agent is looked at each step.

It shares only the start of a run with the engine: the network, the regions, their systems and the
order of the games. The loops are plain scalar Python, which numba compiles as they stand.
"""

from collections import namedtuple
from math import frexp
from types import SimpleNamespace

import numpy as np
from numba import njit

from signalbook.conventions import society
from signalbook.kernels.rng import stream, word

Rules = namedtuple(
    "Rules",
    "n k size alpha beta gamma adopted threshold innovation raise_black raise_known raise_all "
    "reinterpret invent_unknown credit_black adopt_always forgetting deferred",
)
# Without reference counts, handing an urn to a helper costs nothing: the baseline is a fair one.
helper = njit(cache=True, forceinline=True, error_model="numpy", _nrt=False)
TALLIES = ("innovations", "impacts", "converts", "founded", "lasting", "spreading", "reach")


def rules_of(p):
    amounts = (p.urn_size, p.reward, p.punishment, p.inhibition, p.adopted_balls)
    grains = 1 if p.whole_balls else 2 ** (20 - frexp(max(amounts))[1])
    return Rules(
        p.states,
        p.messages,
        *(round(amount * grains) for amount in amounts),
        p.threshold,
        p.innovation,
        p.innovation and p.failure != "nothing",
        p.failure == "alternatives",
        p.failure == "alternatives" and p.alternatives == "all",
        p.reinterpretation,
        p.invention == "unknown",
        p.credit == "black",
        p.adoption == "always",
        p.forgetting,
        p.updates == "deferred",
    )


@helper
def draw(r, urn, chance):
    grain = (np.int64(chance & np.uint64(2**22 - 1)) * r.size) >> 22
    ball = 0
    while grain >= urn[ball]:
        grain -= urn[ball]
        ball += 1
    return ball


@helper
def rescale(r, urn):
    """Bush and Mosteller's fixed size. Rounding the running total keeps the sum exact."""
    scale = np.float32(r.size) / np.float32(urn.sum())
    total = before = 0
    for ball in range(len(urn)):
        total += urn[ball]
        rounded = int(np.float32(total) * scale + np.float32(0.5))
        urn[ball], before = rounded - before, rounded


@helper
def reinforce(r, urn, used, success, raised):
    if not success and urn[used] == r.size <= r.beta:
        gains = False
        for ball in range(len(urn)):
            gains |= ball != used and raised[ball] and r.gamma > 0
        if not gains:
            return  # the urn would be empty
    for ball in range(len(urn)):
        if ball == used:
            urn[ball] = urn[ball] + r.alpha if success else max(urn[ball] - r.beta, 0)
        elif success:
            urn[ball] = max(urn[ball] - r.gamma, 0)
        elif raised[ball]:
            urn[ball] += r.gamma
    rescale(r, urn)


@helper
def adopt(r, sending, known, message):
    known[message] = True
    for state in range(r.n):
        sending[state, message] += r.adopted
        rescale(r, sending[state])


@helper
def forget(r, sending, receiving, known, guess):
    for message in range(r.k):
        held = False
        for state in range(r.n):
            held |= sending[state, message] > 0
        if held:
            known[message] = True
        elif known[message] and r.forgetting:
            known[message] = False
            for action in range(r.n):
                receiving[message, action] = guess[action]


@helper
def invent(r, known, chance):
    unknown = r.k - known.sum() if r.invent_unknown else 0
    chosen = (np.int64(word(chance, 0) >> np.uint64(32)) * (unknown or r.k)) >> 32
    for message in range(r.k):
        chosen -= not (unknown and known[message])
        if chosen < 0:
            break
    return message


@helper
def play_step(r, live, seen, known, guess, gains, pairs, key, step, firm, played, won):
    (sending, receiving), (seen_sending, seen_receiving), (raised, actions) = live, seen, gains
    successes = 0
    for game in range(len(pairs)):
        s, h = pairs[game, 0], pairs[game, 1]
        chance = word(key, (step << 32) + game)
        state = (np.int64(chance >> np.uint64(44)) * r.n) >> 20
        ball = message = draw(r, seen_sending[s, state], chance)
        if ball == r.k:
            message = invent(r, known[s], chance)
            ball = r.k if r.credit_black else message
        action = draw(r, seen_receiving[h, message], chance >> np.uint64(22))
        success = action == state
        if s != firm:
            if not known[s, message]:
                adopt(r, sending[s], known[s], message)
            if not success:
                for other in range(r.k):
                    raised[other] = r.raise_all or (r.raise_known and known[s, other])
            reinforce(r, sending[s, state], ball, success, raised)
            forget(r, sending[s], receiving[s], known[s], guess)
        if h != firm and (known[h, message] or success or r.adopt_always):
            reinforce(r, receiving[h, message], action, success, actions)
            if not known[h, message]:
                adopt(r, sending[h], known[h], message)
                forget(r, sending[h], receiving[h], known[h], guess)
        successes += success
        for agent in (s, h):
            played[agent] += 1
            won[agent] += success
    return successes


@helper
def leader(r, urn):
    """The single most likely ball, if it is above the threshold; or else -1."""
    best, tied = 0, False
    for ball in range(1, len(urn)):
        if urn[ball] > urn[best]:
            best, tied = ball, False
        elif urn[ball] == urn[best]:
            tied = True
    return best if urn[best] > r.threshold * r.size and not tied else -1


@helper
def conventions(r, sending, receiving, starts, codes):
    """Each agent's signalling system as 1 + its messages in base k, or 0 if it has none."""
    for agent in range(len(sending)):
        code, learned = 0, starts[agent] < starts[agent + 1]
        for state in range(r.n):
            message = leader(r, sending[agent, state])
            if not 0 <= message < r.k or leader(r, receiving[agent, message]) != state:
                learned = False
                break
            code = code * r.k + message
        codes[agent] = code + 1 if learned else 0


@helper
def bury(life, step, tallies, lives):
    founder, born, peak = life
    if founder >= 0:
        for column, gain in enumerate((1, int(step - born >= 100), int(peak >= 5), peak)):
            tallies[founder, 3 + column] += gain
        lives[peak, 0] += 1
        lives[peak, 1] += step - born


@njit(cache=True)
def run(r, sending, receiving, known, guess, rounds, starts, neighbours, key, timing, planting):
    steps, isolation, plant_step, commitment = timing
    planted, code, new_sending, new_receiving, new_known = planting
    count = len(sending)
    history, lives = np.zeros((steps, 3), np.int64), np.zeros((count + 1, 2), np.int64)
    played, won, interior, favourite, since = np.zeros((5, count), np.int64)
    tallies, tenures = np.zeros((count, 7), np.int64), {(0, 0): 0}
    before, now = np.zeros(count, np.int64), np.zeros(count, np.int64)
    conventions(r, sending, receiving, starts, before)
    living = {one: (-1, 0, 0) for one in before if one}
    gains = np.full(r.k + 1, r.raise_black), np.full(r.n, r.reinterpret)
    for step in range(steps):
        if planted >= 0 and step == plant_step:
            sending[planted], receiving[planted] = new_sending, new_receiving
            known[planted] = new_known
        firm = planted if plant_step <= step < plant_step + commitment else -1
        pairs = rounds[2 * (step >= isolation) + step % 2]
        live = sending, receiving
        seen = (sending.copy(), receiving.copy()) if r.deferred else live
        successes = play_step(
            r, live, seen, known, guess, gains, pairs, key, step, firm, played, won
        )
        conventions(r, sending, receiving, starts, now)
        for agent in range(count):
            models, converts, alike = 0, 0, True
            for tie in range(starts[agent], starts[agent + 1]):
                other = neighbours[tie]
                models += before[other] == now[agent]
                converts += before[other] != now[other] == before[agent] != 0
                alike &= now[other] == now[agent]
            tallies[agent, 0] += before[agent] != now[agent] != 0 and not models
            tallies[agent, 1] += converts > 0
            tallies[agent, 2] += converts
            interior[agent] += alike and now[agent] != 0
            if now[agent] != before[agent]:
                held = agent, before[agent]
                tenures[held] = tenures.get(held, 0) + step - since[agent]
                since[agent] = step
                if now[agent] and now[agent] not in living:
                    living[now[agent]] = (agent, step, 0)
        for one, (founder, born, peak) in list(living.items()):
            speakers = 0
            for agent in range(count):
                speakers += now[agent] == one
            living[one] = (founder, born, max(peak, speakers))
            if not speakers:
                bury(living.pop(one), step, tallies, lives)
            if one == code and planted >= 0 and step >= plant_step:
                history[step, 2] = speakers
        history[step, 0], history[step, 1] = len(pairs) - successes, len(living)
        before, now = now, before
    for life in living.values():
        bury(life, steps, tallies, lives)
    for agent in range(count):
        held = agent, before[agent]
        tenures[held] = tenures.get(held, 0) + steps - since[agent]
    for (agent, one), length in tenures.items():
        if one:
            favourite[agent] = max(favourite[agent], length)
    return history, played, won, interior, favourite, tallies, lives, before


def spread(weights, size):
    """An urn of `size` grains in proportion to some weights."""
    return np.diff(np.floor(np.cumsum(weights) * size / np.sum(weights) + 0.5), prepend=0)


def urns(r, system, mixed):
    """The sender urns, the receiver urns and the known messages of one who speaks a system."""
    sending, receiving = np.zeros((r.n, r.k + 1), np.int32), np.zeros((r.k, r.n), np.int32)
    others = np.array([*(message in system for message in range(r.k)), r.innovation])
    for state, message in enumerate(system):
        own = np.arange(r.k + 1) == message
        sending[state] = spread(own * others.sum() + others * mixed, r.size)
    for message in range(r.k):
        meant = np.arange(r.n) == system.index(message) if message in system else None
        receiving[message] = spread(np.ones(r.n) if meant is None else meant * r.n + mixed, r.size)
    return sending, receiving, sending[:, :-1].any(0)


def simulate(params, seed, system=None, **wrong):
    """A whole run. `system` is what gets planted, and `wrong` changes a rule."""
    r = rules_of(params)._replace(**wrong)
    network = society.network_of(params, seed)
    region = society.regions_of(params, network, seed)
    systems = society.new_systems(params, region.max() + 1, set(), seed, society.SYSTEMS)
    kinds = [urns(r, one, params.start == "mixed") for one in systems]
    sending, receiving, known = (np.stack(part)[region] for part in zip(*kinds, strict=True))
    rounds = society.schedule(params, network, region, seed)
    system = system or systems[0]
    code = 1 + sum(message * r.k**power for power, message in enumerate(reversed(system)))
    history, played, won, interior, favourite, tallies, lives, codes = run(
        r,
        sending,
        receiving,
        known,
        spread(np.ones(r.n), r.size).astype(np.int32),
        tuple(np.ascontiguousarray(one) for one in rounds for _ in range(4 // len(rounds))),
        *network.adjacency(),
        stream(seed, society.GAMES),
        (params.steps, params.isolation, params.plant_step, params.commitment),
        (-1 if params.planted is None else params.planted, code, *urns(r, system, False)),
    )
    steps = np.arange(params.steps)
    games = np.repeat([len(one) for one in rounds], 4 // len(rounds))
    return SimpleNamespace(
        history=history,
        success=1
        - history[:, 0] / np.maximum(games[2 * (steps >= params.isolation) + steps % 2], 1),
        sending=sending / r.size,
        receiving=receiving / r.size,
        known=known,
        codes=codes,
        lives=lives,
        tallies=dict(zip(TALLIES, tallies.T, strict=True)),
        INV=tallies[:, 0] / params.steps,
        IMP=tallies[:, 1] / params.steps,
        LOY=favourite / params.steps,
        INT=interior / params.steps,
        MI=won / np.maximum(played, 1),
    )
