import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cavity():
    return {
        "domain": {"min": [0, 0], "max": [1, 0.75], "spacing": 1 / 32},
        "fluid": {"viscosity": 0.01},
        "scales": {"length": 1, "velocity": 1},
        "boundary": {"ymax": {"type": "wall", "velocity": [1, 0]}},
    }
