"""If this fails, the engine's output has changed: raise its version, and add the new digest."""

import hashlib

from signalbook import alarms
from signalbook.alarms.profiling import transitions
from tests.alarms.test_kernel import CHANGES

DIGESTS = {1: "bc4e76e9a5d511e6"}


def test_output_changes_only_with_the_version():
    digest = hashlib.sha256()
    for change in ({}, {"sigmoid": "precise"}, {"fixed_trials": False}, *CHANGES):
        run = alarms.simulate(alarms.Params(generations=4, **change), 7)
        recording = run.watch(5)
        for array in (run.genome, run.history, recording.x, recording.outputs, transitions(run)):
            digest.update(array.tobytes())
    assert digest.hexdigest()[:16] == DIGESTS[alarms.ENGINE.version]
