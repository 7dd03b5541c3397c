"""If this fails, the engine's output has changed: raise its version, and add the new digest."""

import hashlib

from signalbook import groups
from tests.groups.test_kernel import READINGS

DIGESTS = {1: "b6c7b63f32de08bd"}


def test_output_changes_only_with_the_version():
    digest = hashlib.sha256()
    for reading in READINGS:
        run = groups.simulate(groups.Params(**{"agents": 37, "rounds": 3000} | reading), 7)
        spread = groups.Diffusion(trials=5).measure(run)["informed"]
        digest.update(run.links.tobytes() + run.strategies.tobytes() + spread.tobytes())
    assert digest.hexdigest()[:16] == DIGESTS[groups.ENGINE.version]
