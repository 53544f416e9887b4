import re
from functools import partial
from pathlib import Path

import pytest

import auricle

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEEDS_A_CLUSTER = "SLURMCluster"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.filterwarnings("ignore::auricle.TrustWarning")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_a_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(auricle, "fit", partial(auricle.fit, steps=200, threads=1))
    names = {}
    for code in BLOCK.findall(page.read_text()):
        if NEEDS_A_CLUSTER not in code:
            exec(compile(code, page.name, "exec"), names)
