"""AURICLE_SIMD limits the kernels' instruction set."""

from pathlib import Path

import numpy as np
from simulate_tools import ALIEV_PANFILOV, Simulator, excite


def test_a_narrower_instruction_set_only_rounds_differently(auricle, tmp_path, monkeypatch):
    simulate = Simulator(auricle, tmp_path)
    case = ["[grid]\ncells = [40, 9]\nspacing = 0.2", excite("box = { x = [0, 2] }")]
    found = {}
    for limit in ("avx512", "avx2", "baseline"):
        monkeypatch.setenv("AURICLE_SIMD", limit)
        simulate(ALIEV_PANFILOV, *case, "[time]\nend = 5")
        found[limit] = simulate.recording["V"]
        np.testing.assert_allclose(found[limit], found["avx512"], atol=1e-4)
    if " avx2 " in Path("/proc/cpuinfo").read_text():  # The baseline has no fused multiply-add.
        assert not np.array_equal(found["baseline"], found["avx2"])


def test_an_unknown_instruction_set_is_refused(auricle, tmp_path, monkeypatch):
    monkeypatch.setenv("AURICLE_SIMD", "sse9")
    cause = auricle.refuses("ep", "simulate", "fk-planar", "-o", tmp_path / "run")
    assert "AURICLE_SIMD: 'sse9'" in cause
    assert "avx2" in cause
