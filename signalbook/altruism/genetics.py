"""Genomes, a byte for each bit: the networks that they code, their kinship, and their breeding."""

from typing import NamedTuple

import numpy as np

from signalbook.altruism.kernel import FED, FED_LIT, LIT, SEARCHER, SIGNALLER
from signalbook.kernels.jit import inline, kernel
from signalbook.kernels.rng import below, uniform, word
from signalbook.kernels.vectors import bits, load, popcount

GENOME = 128  # bytes set aside for each genome; those past its loci stay 0
CONSTANT_KINSHIP = 0.7
# A generation's independent streams. A tag's crossover and mutation have their own.
TIES, MATES, CUTS, MUTATIONS, MIGRANTS, MOVES, TAG_CUTS, TAG_MUTATIONS, ALIASES, ERRORS = range(10)
# Rows of `lives`, and columns of `summary`.
FITNESS, EMISSION, TIME_ON_FOOD = 0, 1, 2
MET, DISTANT, ALL, LIGHT_GIVEN, KIN_LIT = range(5)


class Perception(NamedTuple):
    """How kinship reaches the networks."""

    fixed: float  # a value in place of kinship, unless negative
    shuffled: bool
    standardised: bool
    noise: float


class Breeding(NamedTuple):
    """The genetic algorithm's parameters."""

    loci: int
    mutation: float
    bits_in_gene: int
    survivors: bool
    island_size: int
    local: bool
    migration: float
    tagged: bool
    free_tag: bool
    tag_mutation: float


@inline
def _shuffle(items: np.ndarray, start: int, stop: int, key: np.uint64) -> None:
    for place in range(start + 1, stop):
        other = start + below(key, place, place - start + 1)
        items[place], items[other] = items[other], items[place]


@inline
def _count_up(items: np.ndarray) -> None:
    for place in range(len(items)):
        items[place] = place


@kernel
def decode(
    genomes: np.ndarray, places: np.ndarray, levels: np.ndarray, weights: np.ndarray
) -> None:
    """Weights by robot, output and input, from the four bits at each of the `places`."""
    for robot in range(len(genomes)):
        for output, source in np.ndindex(places.shape):
            code = 0
            for bit in range(4):
                code = 2 * code + genomes[robot, places[output, source] + bit]
            weights[robot, output, source] = levels[code]


@kernel
def compare(genomes: np.ndarray, loci: int, kinship: np.ndarray) -> None:
    """The paper's kinship of every two robots: the share of loci at which they agree."""
    for one in range(len(genomes)):
        head, tail = load(genomes, GENOME * one, 64), load(genomes, GENOME * one + 64, 64)
        for other in range(one + 1):
            distance = popcount(bits(head != load(genomes, GENOME * other, 64)))
            distance += popcount(bits(tail != load(genomes, GENOME * other + 64, 64)))
            kinship[one, other] = kinship[other, one] = 1 - distance / loci


@kernel
def perceive(
    kinship: np.ndarray,
    pairs: np.ndarray,
    how: Perception,
    key: np.uint64,
    generation: int,
    aliases: np.ndarray,
    perceived: np.ndarray,
) -> None:
    """What each role's kinship neuron gets in each trial, from 0 to 1."""
    key, trials = word(key, generation), pairs.shape[1]
    _count_up(aliases)
    if how.shuffled:
        _shuffle(aliases, 0, len(aliases), word(key, ALIASES))
    for trial in range(trials):
        value = kinship[aliases[pairs[SIGNALLER, trial]], aliases[pairs[SEARCHER, trial]]]
        value = how.fixed if how.fixed >= 0 else value
        perceived[SIGNALLER, trial] = perceived[SEARCHER, trial] = value
    if how.standardised:
        total = squares = 0.0
        for trial in range(trials):
            total += perceived[SEARCHER, trial]
        for trial in range(trials):
            squares += (perceived[SEARCHER, trial] - total / trials) ** 2
        # The floor leaves a population of clones at 0.5, whatever the rounding.
        spread = max(np.sqrt(squares / trials), 1e-6)
        for trial in range(trials):
            score = (perceived[SEARCHER, trial] - total / trials) / spread
            perceived[SIGNALLER, trial] = min(max(0.5 + score / 4, 0.0), 1.0)
    if how.noise:
        key = word(key, ERRORS)
        for role, trial in np.ndindex(perceived.shape):
            error = how.noise * (2 * uniform(key, 2 * trial + role) - 1)
            perceived[role, trial] = min(max(perceived[role, trial] + error, 0.0), 1.0)


@kernel
def score(
    pairs: np.ndarray,
    counts: np.ndarray,
    cycles: int,
    food: float,
    signaller_eats: bool,
    searcher_emits: bool,
    totals: np.ndarray,
    lives: np.ndarray,
) -> None:
    """Each robot's food in a cycle (Eq. 2), its emission, and its time on the food as searcher."""
    totals[:] = 0
    for trial in range(pairs.shape[1]):
        signaller, searcher = pairs[SIGNALLER, trial], pairs[SEARCHER, trial]
        totals[0, signaller] += counts[FED, trial]
        totals[1, searcher] += counts[FED, trial]
        totals[2, signaller] += counts[LIT, trial]
        totals[2, searcher] += counts[FED_LIT, trial] * searcher_emits
    in_role = cycles * (pairs.shape[1] // lives.shape[1])
    for robot in range(lives.shape[1]):
        joined, found, lit = totals[0, robot], totals[1, robot], totals[2, robot]
        alone, sharing = (in_role - joined) * signaller_eats, found + joined * signaller_eats
        lives[FITNESS, robot] = (
            (alone * min(food, 1.0) + sharing * min(food / 2, 1.0)) / in_role / 2
        )
        lives[EMISSION, robot] = lit / (in_role + found * searcher_emits)
        lives[TIME_ON_FOOD, robot] = found / in_role


@kernel
def survey(kinship: np.ndarray, pairs: np.ndarray, counts: np.ndarray, summary: np.ndarray) -> None:
    """Mean kinship in trials and among all, the share below 0.5, and whom the light went to."""
    met = distant = everyone = light = kin_lit = 0.0
    for trial in range(pairs.shape[1]):
        value = kinship[pairs[SIGNALLER, trial], pairs[SEARCHER, trial]]
        met, distant = met + value, distant + (value < 0.5)
        light, kin_lit = light + counts[LIT, trial], kin_lit + counts[LIT, trial] * value
    for value in kinship.flat:
        everyone += value
    summary[MET], summary[DISTANT] = met / pairs.shape[1], distant / pairs.shape[1]
    summary[ALL], summary[LIGHT_GIVEN], summary[KIN_LIT] = everyone / kinship.size, light, kin_lit


@inline
def _select(
    fitness: np.ndarray, how: Breeding, key: np.uint64, lots: np.ndarray, parents: np.ndarray
) -> None:
    """The better half, in order of place. Lots settle ties."""
    _count_up(lots)
    _shuffle(lots, 0, len(lots), key)
    size, chosen = how.island_size if how.local else len(fitness), 0
    for robot in range(len(fitness)):
        first, better = robot // size * size, 0
        for rival in range(first, first + size):
            tied = (fitness[rival] == fitness[robot]) & (lots[rival] < lots[robot])
            better += (fitness[rival] > fitness[robot]) | tied
        if better < size // 2:
            parents[chosen], chosen = robot, chosen + 1


@inline
def _match(parents: np.ndarray, size: int, key: np.uint64, mates: np.ndarray) -> None:
    """Each island's parents form a ring in random order, so each mates with two neighbours."""
    start = 0
    for stop in range(1, len(parents) + 1):
        if stop == len(parents) or parents[stop] // size != parents[start] // size:
            _shuffle(parents, start, stop, key)
            for place in range(start, stop):
                mates[place] = parents[place + 1 if place + 1 < stop else start]
            start = stop


@inline
def _migrate(chance: float, key: np.uint64, migrants: np.ndarray, homes: np.ndarray) -> None:
    """Where each child will live: migrants are dealt to one another's places."""
    _count_up(homes)
    count = 0
    for child in range(len(homes)):
        if uniform(word(key, MIGRANTS), child) < chance:
            migrants[count], homes[child], count = child, -1, count + 1
    _shuffle(migrants, 0, count, word(key, MOVES))
    count = 0
    for child in range(len(homes)):
        if homes[child] < 0:
            homes[child], count = migrants[count], count + 1


@inline
def _mutate(genome: np.ndarray, loci: int, size: int, chance: float, key: np.uint64) -> None:
    """Flip one bit in each gene that mutates."""
    for gene in range(loci // size):
        if uniform(key, gene) < chance:
            genome[gene * size + below(key, GENOME + gene, size)] ^= 1


@kernel
def breed(
    old: np.ndarray,
    new: np.ndarray,
    fitness: np.ndarray,
    how: Breeding,
    key: np.uint64,
    generation: int,
    scratch: np.ndarray,
) -> None:
    """The next generation. `old` and `new` hold the genomes, then any tags."""
    key, pairs = word(key, generation), len(fitness) // 2
    parents, mates, homes = scratch[0, :pairs], scratch[0, pairs:], scratch[1]
    _select(fitness, how, word(key, TIES), scratch[2], parents)
    _match(parents, how.island_size, word(key, MATES), mates)
    _migrate(how.migration, key, scratch[2], homes)
    for part, child in np.ndindex(1 + how.tagged, len(fitness)):
        pair, genome, apart = child // 2, new[part, homes[child]], part == 1 and how.free_tag
        cuts = word(key, TAG_CUTS if apart else CUTS)
        cut, survivor = 1 + below(cuts, pair, how.loci - 1), how.survivors and child % 2 == 1
        head, tail = parents[pair], mates[pair]
        if survivor:
            tail = head
        elif (child % 2 == 1) != (apart and uniform(cuts, pairs + pair) < 0.5):
            head, tail = tail, head
        for locus in range(how.loci):
            genome[locus] = old[part, head if locus < cut else tail, locus]
        if not survivor:
            size, chance = (1, how.tag_mutation) if part else (how.bits_in_gene, how.mutation)
            draws = word(word(key, TAG_MUTATIONS if part else MUTATIONS), child)
            _mutate(genome, how.loci, size, chance, draws)
