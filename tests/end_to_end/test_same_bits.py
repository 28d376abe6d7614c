"""A run with every model on gives the same bits however it is split among ranks."""

from pathlib import Path

import pytest
from conftest import assert_closed

CASE = Path(__file__).parent / "small_flame.toml"
# The vessel is so short that the liquid crosses a cut of any partition.
EVERY_MODEL = ["combustion.emissions=true", "gas.swirl=2000 rpm", "gas.gravity=[0, -9.81, 0]", "time.end=0.25 ms",
               "injector.0.direction=[0.05, 0.02, 1]", "mesh.length=16 mm", "line=[]"]
SECTOR = ['mesh={shape="sector", angle="60 deg", radius="8 mm", length="12 mm", cells=[6, 3, 12]}',
          "probe=[]", "injector.0.direction=[0, 0, 1]",
          "spray.breakup=tab", "turbulence.model=rng-k-epsilon"]


def results(emberjet, folder, ranks, overrides):
    summary = emberjet.run(CASE, folder, ranks=ranks, overrides=EVERY_MODEL + overrides)
    assert_closed(summary)
    assert (summary["parcels"]["migrated"] > 0) == (ranks > 1)
    return summary["state_hash"], (folder / "history.csv").read_bytes(), summary["ignition_delay"]


@pytest.fixture(scope="module")
def one_rank(emberjet, tmp_path_factory):
    return results(emberjet, tmp_path_factory.mktemp("one") / "run", 1, [])


@pytest.mark.parametrize("ranks, method", [(2, "metis"), (3, "metis"), (4, "metis"), (8, "metis"), (8, "simple"),
                                           (3, "x"), (2, "y"), (8, "z"), (4, "cylindrical")])
def test_ranks_and_partitions(emberjet, tmp_path, one_rank, ranks, method):
    assert one_rank[2] is not None, "the case must ignite"
    assert results(emberjet, tmp_path / "run", ranks, [f"partition.method={method}"]) == one_rank


def test_ranks_without_a_shared_window(emberjet, tmp_path, one_rank, monkeypatch):
    monkeypatch.setenv("OMPI_MCA_osc", "^sm")
    assert results(emberjet, tmp_path / "run", 3, []) == one_rank


def test_periodic_sector(emberjet, tmp_path):
    assert results(emberjet, tmp_path / "three", 3, SECTOR) == results(emberjet, tmp_path / "one", 1, SECTOR)


def test_the_hash_notices_a_change(emberjet, tmp_path, one_rank):
    assert results(emberjet, tmp_path / "run", 1, ["spray.seed=2"])[0] != one_rank[0]
