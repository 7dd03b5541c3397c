"""A real Dask scheduler and workers, on this machine's loopback address."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import networkx as nx
import pandas as pd
import pytest

import signalbook as sb
from signalbook import groups, registry
from tests import toy
from tests.models import sizes
from tests.processes import ROOT, refusal, start, wait_for

pytestmark = pytest.mark.xdist_group("cluster")


class Cluster:
    def __init__(self, stack, folder):
        self.stack, self.folder, file = stack, folder, folder / "scheduler.json"
        local = "--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0"
        self.launch("scheduler", *local, "--no-dashboard", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def launch(self, *arguments):
        # A worker's store does not exist, so that results can only travel over the wire.
        env = {"PYTHONPATH": str(ROOT), "SIGNALBOOK_STORE": str(self.folder / "unused")}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = start(sys.executable, "-m", "dask", *arguments, env=env, cwd=self.folder, **quiet)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def worker(self, *options):
        local = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
        return self.launch(
            "worker", self.address, *local, "--no-nanny", "--nthreads", "2", *options
        )


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


def test_a_cluster_gives_the_table_of_one_thread(cluster):
    cluster.worker()
    settings = [registry.load(model).Params(**sizes(model).TINY) for model in registry.MODELS]
    for params in [*settings, groups.Params(rounds=100, network=nx.karate_club_graph())]:
        here = sb.sweep(params, seeds=4, workers=1)
        there = sb.sweep(params, seeds=4, scheduler=cluster.address, fresh=True)
        pd.testing.assert_frame_equal(here, there, check_exact=True)
    assert not (cluster.folder / "unused").exists()


def test_a_worker_killed_in_mid_sweep_loses_nothing(cluster, store, simulated):
    doomed = cluster.worker()

    def replace_the_worker():
        wait_for(lambda: list(store.rglob("*.parquet")))
        doomed.kill()
        cluster.worker()

    threading.Thread(target=replace_the_worker).start()
    table = sb.sweep(toy.Params(pause=0.05), seeds=150, table="count", scheduler=cluster.address)
    assert doomed.poll() is not None
    assert not simulated
    assert table["count"].tolist() == [0, 1, 2] + [3] * 147


def test_a_worker_with_another_engine_version_is_refused(cluster, store):
    (preload := cluster.folder / "newer.py").write_text("from tests import toy\ntoy.register(2)")
    cluster.worker("--preload", preload)
    with pytest.raises(sb.RunError, match=r"a worker has toy/v2/runs\.v1 where this machine has"):
        sb.sweep(toy.Params(), seeds=4, scheduler=cluster.address)
    assert not list(store.rglob("*.parquet"))


def test_an_unreachable_scheduler_is_reported():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        line = refusal("signalbook", "run", "groups", "--set", "rounds=1", "--scheduler", address)
    assert f"cannot reach a Dask scheduler at {address}" in line
