"""The model as the paper tells it: one trial at a time, in float64, with real trigonometry.

It shares only the random numbers with the engine. The trial is written so that numba can compile
it as it stands, which makes it the benchmark's baseline too.
"""

import math
from collections import namedtuple

import numba
import numpy as np

from signalbook.kernels.rng import below, uniform, word

Setting = namedtuple(
    "Setting",
    "cycles time_step motor_noise reach signaller_offset start_anywhere random_facing "
    "camera_turn lights_start_on signaller_first gain squash_inputs signed_kinship",
)
OWN, OFF, ON = range(3)


def setting(params, **changes):
    values = params.plain() | {
        "reach": 15 + {"centre": 0.0, "touching": 3.7, "inside": -3.7}[params.on_food],
        "start_anywhere": params.searcher_start == "anywhere",
        "random_facing": params.signaller_heading == "random",
        "camera_turn": math.pi / 6 * (params.ahead == "sector"),
    }
    return Setting(**{name: values[name] for name in Setting._fields} | changes)


@numba.njit
def draw(key, counter):
    return word(np.uint64(key), counter)


@numba.njit
def chance(key, counter):
    return uniform(np.uint64(key), counter)


@numba.njit
def choice(key, counter, count):
    return below(np.uint64(key), counter, count)


def subkey(key, *counters):
    for counter in counters:
        key = np.uint64(draw(np.uint64(key), counter))
    return key


def network(params, genome):
    """Weights by output and input; the ninth input is the bias unit."""
    weights = np.zeros((3, 9))
    for gene in range(len(genome) // 4):
        sign, *magnitude = code = "".join(map(str, genome[4 * gene : 4 * gene + 4]))
        if params.coding == "binary":
            weight = -1 + 2 * int(code, 2) / 15
        else:
            weight = (1 if sign == "1" else -1) * int("".join(magnitude), 2) / 7
        if gene >= 24:
            output, source = gene - 24, 8
        elif params.layout == "by_output":
            output, source = divmod(gene, 8)
        else:
            source, output = divmod(gene, 3)
        weights[output, source] = weight * params.weight_range
    return weights


@numba.njit
def pixel(angle):
    """Where an angle from straight ahead falls among the camera's 720 pixels."""
    angle = (angle + math.pi) % (2 * math.pi) - math.pi
    return (angle + math.pi) * 359 / math.pi if angle < 0 else 360 + angle * 359 / math.pi


@numba.njit
def look(inputs, dx, dy, heading, lit):
    """Set the six sectors for a robot that is (dx, dy) away."""
    inputs[:6] = 0.0
    if lit:
        angle, width = math.atan2(dy, dx) - heading, math.atan(3.7 / math.hypot(dx, dy))
        inputs[math.floor(pixel(angle - width)) // 120] = 1.0
        inputs[math.ceil(pixel(angle + width)) // 120] = 1.0


@numba.njit
def sense(value, rules):
    """An input neuron, which resolves 1/480."""
    return round(480 * (math.tanh(rules.gain * value) if rules.squash_inputs else value)) / 480


@numba.njit
def neuron(weights, output, inputs, on, kinship, gain):
    total = weights[output, 7] * kinship + weights[output, 8] * on
    for source in range(7):
        total += weights[output, source] * inputs[source] * on
    return math.tanh(gain * total)


@numba.njit
def motor(output):
    """A wheel's command, which has 16 bits."""
    return math.floor(32767 * output + 0.5) * (15 / 32767)


@numba.njit
def step(x, y, heading, turn, left, right, seconds):
    left, right = min(max(left, -12.8), 12.8), min(max(right, -12.8), 12.8)
    distance = (left + right) / 2 * seconds
    x = min(max(x + distance * math.cos(heading + turn / 2), -96.3), 96.3)
    y = min(max(y + distance * math.sin(heading + turn / 2), -96.3), 96.3)
    turn = (right - left) / 5.1 * seconds
    return x, y, heading + turn, turn


@numba.njit
def signed_halves(bits):
    return np.int32(bits) / 2**31, np.int32(bits >> np.uint64(32)) / 2**31


@numba.njit
def trial(signaller, searcher, kinships, light, rules, key):
    """Cycles with the searcher on the food, with the signaller lit, and with the searcher both."""
    heading, facing = signed_halves(word(key, -1))
    heading, facing = heading * math.pi, facing * math.pi * rules.random_facing
    for attempt in range(2, 1000):
        x, y = signed_halves(word(key, -attempt))
        x, y = 96.3 * x, 96.3 * y
        allowed = rules.start_anywhere or math.hypot(x, y) > rules.reach
        if allowed and math.hypot(x - rules.signaller_offset, y) >= 7.4:
            break
    low = -1.0 if rules.signed_kinship else 0.0
    kin_signaller = sense(low + (1 - low) * math.floor(480 * kinships[0] + 0.5) / 480, rules)
    kin_searcher = sense(low + (1 - low) * math.floor(480 * kinships[1] + 0.5) / 480, rules)
    on, inputs = sense(1.0, rules), np.zeros(7)
    signaller_lit = rules.lights_start_on if light == OWN else light == ON
    searcher_lit = rules.lights_start_on
    left = right = turn = 0.0
    fed = lit = fed_lit = 0
    for cycle in range(rules.cycles):
        dx, on_food = x - rules.signaller_offset, x * x + y * y < rules.reach**2
        was_lit = signaller_lit
        if light == OWN:
            look(inputs, dx, y, facing - rules.camera_turn, searcher_lit)
            inputs[6] = 1.0
            # The threshold keeps a sum that is truly 0 from being rounded to a light.
            signaller_lit = neuron(signaller, 2, inputs, on, kin_signaller, rules.gain) > 1e-12
        visible = signaller_lit if rules.signaller_first else was_lit
        look(inputs, -dx, -y, heading - rules.camera_turn, visible)
        inputs[6] = on_food
        searcher_lit = neuron(searcher, 2, inputs, on, kin_searcher, rules.gain) > 1e-12
        fed, lit, fed_lit = fed + on_food, lit + signaller_lit, fed_lit + (on_food and searcher_lit)

        noise = np.int64(word(key, cycle // 4)) >> (0, 32, 16, 48)[cycle % 4]
        left *= 1 + rules.motor_noise * ((noise & 255) - 127.5) / 128
        right *= 1 + rules.motor_noise * ((noise >> 8 & 255) - 127.5) / 128
        x, y, heading, turn = step(x, y, heading, turn, left, right, rules.time_step)
        left = right = 0.0
        if not on_food:
            left = motor(neuron(searcher, 0, inputs, on, kin_searcher, rules.gain))
            right = motor(neuron(searcher, 1, inputs, on, kin_searcher, rules.gain))
    return fed, lit, fed_lit


def pairs(params):
    size, robots = params.population // params.islands, range(params.population)
    return [(a, b) for a in robots for b in robots if a != b and a // size == b // size]


def shuffled(items, key, offset=0):
    items = list(items)
    for place in range(1, len(items)):
        other = choice(key, offset + place, place + 1)
        items[place], items[other] = items[other], items[place]
    return items


def perceived(params, cues, key):
    """Each trial's two kinship inputs, from the genomes or the tags."""
    names = range(params.population)
    if "shuffled" in params.kinship_input:
        names = shuffled(names, subkey(key, 8))
    kinship = np.array([np.mean(cues[names[a]] == cues[names[b]]) for a, b in pairs(params)])
    if params.kinship_input in ("constant", "none"):
        kinship[:] = 0.7 if params.kinship_input == "constant" else 0.0
    inputs = np.column_stack([kinship, kinship])
    if "standardised" in params.kinship_input:
        scores = (kinship - kinship.mean()) / max(kinship.std(), 1e-6)
        inputs[:, 0] = np.clip(0.5 + scores / 4, 0, 1)
    if params.recognition_noise:
        errors = np.array([2 * chance(subkey(key, 9), n) - 1 for n in range(inputs.size)])
        inputs = np.clip(inputs + params.recognition_noise * errors.reshape(-1, 2), 0, 1)
    return inputs


def play(params, genomes, kinships, key, light=OWN, **changes):
    """The counts of every trial of a generation, a row each."""
    networks, rules = [network(params, one) for one in genomes], setting(params, **changes)
    return np.array(
        [
            trial(networks[a], networks[b], kinships[n], light, rules, subkey(key, n))
            for n, (a, b) in enumerate(pairs(params))
        ]
    )


def lives(params, counts, food):
    """Each robot's food in a cycle (Eq. 2), emission, and time on the food."""
    eaten, lit, present, found = np.zeros((4, params.population))
    for (signaller, searcher), (fed, shone, fed_lit) in zip(pairs(params), counts, strict=True):
        eaten[searcher] += fed * min(food / 2, 1)
        if params.fitness_roles == "both":
            eaten[signaller] += fed * min(food / 2, 1) + (params.cycles - fed) * min(food, 1)
        found[searcher] += fed
        lit[signaller] += shone
        present[signaller] += params.cycles
        if params.emission_roles == "both":
            lit[searcher] += fed_lit
            present[searcher] += fed
    in_role = params.cycles * (params.population // params.islands - 1)
    return np.array([eaten / (2 * in_role), lit / present, found / in_role])


def mutated(genome, size, rate, key):
    genome = genome.copy()
    for gene in range(len(genome) // size):
        if chance(key, gene) < rate:
            genome[gene * size + choice(key, 128 + gene, size)] ^= 1
    return genome


def breed(params, genomes, fitness, key, tag=False):
    """The next generation's genomes or, from the same parents, its tags."""
    count, size = params.population, params.population // params.islands
    lots = shuffled(range(count), subkey(key, 0))
    ranked = sorted(range(count), key=lambda robot: (-fitness[robot], lots[robot]))
    couples = []
    for island in range(params.islands):
        if params.competition == "local":
            parents = [robot for robot in ranked if robot // size == island][: size // 2]
        else:
            parents = [robot for robot in ranked[: count // 2] if robot // size == island]
        ring = shuffled(sorted(parents), subkey(key, 1), len(couples))
        couples += zip(ring, ring[1:] + ring[:1], strict=True)

    free, children = tag and params.tag == "free", []
    cuts = subkey(key, 6 if free else 2)
    gene = 1 if tag or params.mutation_unit == "bit" else 4
    rate = params.tag_mutation if tag else params.mutation
    for number, (mother, father) in enumerate(couples):
        cut = 1 + choice(cuts, number, params.loci - 1)
        one, two = genomes[mother], genomes[father]
        twins = [np.append(one[:cut], two[cut:]), np.append(two[:cut], one[cut:])]
        if free and chance(cuts, len(couples) + number) < 0.5:
            twins.reverse()
        for twin in twins:
            children.append(mutated(twin, gene, rate, subkey(key, 7 if tag else 3, len(children))))
        if params.survivors:
            children[-1] = one

    migrants = [child for child in range(count) if chance(subkey(key, 4), child) < params.migration]
    settled = np.array(children)
    settled[shuffled(migrants, subkey(key, 5))] = settled[migrants]
    return settled
