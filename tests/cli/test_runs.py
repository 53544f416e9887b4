"""Nothing is lost to a kill, a full disk, a second run or --force. strace causes the faults."""

import collections
import json
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from simulate_tools import ALIEV_PANFILOV

CABLE = ALIEV_PANFILOV + "[grid]\ncells = [4]\nspacing = 0.5\n[output]\nmaps = false\n"
CHANGES = "mkdir|rmdir|rename|link|symlink|unlink|fsync"
NEEDS_SPACE = "mkdir|rename|link|symlink|fsync|write"


def visible(folder):
    """What someone who opens each name finds."""
    paths = [path for path in folder.rglob("*") if path.is_file() and ".partial-" not in str(path)]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def is_tidy(folder):
    return not any(path.is_symlink() or path.name.startswith(".") for path in folder.rglob("*"))


class Rerun:
    """A folder with a run and a user's files, and a second run that differs in every way."""

    def __init__(self, auricle, folder):
        self.auricle, self.folder, self.run = auricle, folder, folder / "run"
        self.case = folder / "case.toml"
        self.words = ["ep", "simulate", self.case, "-o", self.run, "--format", "xdmf", "--force"]
        self.case.write_text(CABLE + "[time]\nend = 1")
        auricle(*self.words)
        (self.run / "notes.txt").write_text("mine")
        (self.run / "recording-data/notes.raw").write_text("mine too")
        shutil.copytree(self.run, folder / "old")
        self.old = visible(self.run)
        self.case.write_text(CABLE + "state = true\n[time]\nend = 0.5\n[initial]\nV = 0.5")
        auricle(*self.words)
        self.new = visible(self.run)
        self.reset()

    def reset(self):
        shutil.rmtree(self.run)
        shutil.copytree(self.folder / "old", self.run)

    def state(self):
        found = visible(self.run)
        if found == self.old:
            return "old"
        assert found.keys() | {"report.html"} == self.new.keys()  # A run outlives its report.
        for name in found.keys() - {"result.json", "report.html"}:  # These hold the time taken.
            assert found[name] == self.new[name], name
        assert "state.mat" in json.loads(found["result.json"])["files"]
        assert found.get("report.html") != self.old["report.html"]
        return "new"

    def traced(self, *options):
        log = self.folder / "strace.log"
        # The leak sanitizer cannot work in a process that is traced.
        options = ("-E", "ASAN_OPTIONS=detect_leaks=0", *options)
        command = ["strace", "-o", log, *options, self.auricle.program, *self.words, "--threads=1"]
        return subprocess.run([*command, "--quiet"], capture_output=True, check=False), log

    def faults(self, calls, fault, *options):
        """Runs again and again, with the fault at each of the calls in turn."""
        done, log = self.traced(*options)
        assert done.returncode == 0, done.stderr
        names = re.findall(rf"^((?:{calls})\w*)\(", log.read_text(), re.MULTILINE)
        assert names
        for call, count in collections.Counter(names).items():
            for nth in range(1, count + 1):
                self.reset()
                yield self.traced("-e", f"inject={call}:{fault}:when={nth}", *options)[0]


@pytest.fixture
def rerun(auricle, tmp_path):
    return Rerun(auricle, tmp_path)


@pytest.fixture(scope="module")
def _strace():
    if subprocess.run("strace true", shell=True, capture_output=True, check=False).returncode:
        pytest.skip("strace is missing, or may not trace here")


def recover(rerun):
    """Even a run that is then refused tidies up."""
    assert "not empty" in rerun.auricle.refuses(*rerun.words[:-1])
    assert is_tidy(rerun.run)


@pytest.mark.usefixtures("_strace")
def test_a_kill_at_any_change_leaves_one_whole_run(rerun):
    states = set()
    for done in rerun.faults(CHANGES, "signal=KILL"):
        assert done.returncode == -9
        state = rerun.state()
        recover(rerun)
        assert rerun.state() == state
        states.add(state)
    assert states == {"old", "new"}


@pytest.mark.usefixtures("_strace")
def test_without_links_the_next_run_makes_one_whole(rerun):
    for _ in rerun.faults("rename", "signal=KILL", "-e", "inject=/^(sym)?link:error=EPERM"):
        recover(rerun)
        rerun.state()


@pytest.mark.usefixtures("_strace")
def test_a_full_disk_at_any_write_leaves_one_whole_run(rerun):
    outcomes = {
        (done.returncode, rerun.state()) for done in rerun.faults(NEEDS_SPACE, "error=ENOSPC")
    }
    assert (1, "old") in outcomes
    assert outcomes <= {(1, "old"), (1, "new"), (0, "new")}


@pytest.mark.usefixtures("_strace")
def test_every_file_is_flushed_before_it_appears(rerun):
    _, log = rerun.traced("-y", "-e", "trace=/^(fsync|symlink)")
    before_links = log.read_text().split("symlink")[0]
    for name in rerun.new.keys() - {"notes.txt", "recording-data/notes.raw"}:
        assert f".partial-run/new/{name}>" in before_links


@pytest.mark.usefixtures("_strace")
def test_without_locks_a_run_works_and_respects_another(rerun):
    no_locks = ("-e", "inject=flock:error=ENOSYS")
    (rerun.run / ".partial-run").mkdir()
    (rerun.run / ".partial-run/lock").touch()
    assert b"if it was killed, delete" in rerun.traced(*no_locks)[0].stderr
    (rerun.run / ".partial-run/lock").unlink()
    assert rerun.traced(*no_locks)[0].returncode == 0
    assert rerun.state() == "new"


def test_a_second_run_is_refused_while_the_first_lives(auricle, rerun, tmp_path):
    endless = tmp_path / "endless.toml"
    endless.write_text(CABLE + "interval = 1e4\n[time]\nend = 1e7")
    words = [auricle.program, "ep", "simulate", endless, "-o", rerun.run, "--force"]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as first:
        try:
            first.stderr.readline()
            assert "another run is writing here" in auricle.refuses(*rerun.words)
        finally:
            first.kill()
    assert rerun.state() == "old"
    auricle(*rerun.words)
    assert rerun.state() == "new"
    assert is_tidy(rerun.run)


def test_racing_runs_leave_one_whole_run(auricle, rerun):
    words = [auricle.program, *rerun.words, "--quiet"]
    racers = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(8)]
    assert {racer.wait() for racer in racers} in ({0}, {0, 2})
    assert rerun.state() == "new"
    assert is_tidy(rerun.run)


@pytest.mark.parametrize("output", [".", "../link", "../run/"])
def test_the_folder_itself_stays(auricle, rerun, monkeypatch, output):
    (rerun.folder / "link").symlink_to("run")
    inode = rerun.run.stat().st_ino
    monkeypatch.chdir(rerun.run)
    auricle(*[output if word == rerun.run else word for word in rerun.words])
    assert rerun.state() == "new"
    assert rerun.run.stat().st_ino == inode
    assert (rerun.folder / "link").is_symlink()


@pytest.mark.parametrize("name", ["result.json", "report.html", "state.mat", "recording.xdmf"])
def test_a_users_file_with_one_of_our_names_stops_the_run(auricle, rerun, name):
    shutil.rmtree(rerun.run)
    rerun.run.mkdir()
    (rerun.run / name).write_text("{}")
    assert f"{name}: the run writes a file of this name" in auricle.refuses(*rerun.words)
    assert visible(rerun.run) == {name: b"{}"}


def test_a_run_that_is_stopped_only_at_its_end_is_kept(auricle, rerun):
    (rerun.run / "recording_w0.igb").write_text("mine")
    assert "new-run-1" in auricle.refuses(*rerun.words[:-2], "igb", "--force")
    assert (rerun.run / "new-run-1/recording.igb").exists()
    shutil.rmtree(rerun.run / "new-run-1")
    assert visible(rerun.run) == rerun.old | {"recording_w0.igb": b"mine"}


def test_an_input_and_an_edited_file_outlive_their_run(auricle, rerun, examples):
    auricle(*rerun.words)
    rerun.case.write_text(CABLE + "[initial]\nfile = 'run/state.mat'\n[time]\nend = 2")
    auricle(*rerun.words)
    assert visible(rerun.run)["state.mat"] == rerun.new["state.mat"]

    data = examples / "atrium-left-synthetic.csv"
    auricle("mech", "discover", data, "--terms", 1, "-o", rerun.run, "--force")
    assert not (rerun.run / "recording.xdmf").exists()
    (rerun.run / "law.json").write_text("edited")
    auricle("ep", "simulate", rerun.case, "-o", rerun.run, "--force")
    assert (rerun.run / "law.json").read_text() == "edited"


def test_a_users_checkpoint_is_not_replaced(auricle, tmp_path):
    (tmp_path / "checkpoint.cbor").write_text("mine")
    words = ("ep", "fit", "any.mat", "--model", "aliev-panfilov", "-o", tmp_path, "--force")
    assert "checkpoint.cbor: the run writes" in auricle.refuses(*words)


@pytest.mark.parametrize("job", ["predict", "export"])
def test_a_single_file_is_whole_or_as_it_was(auricle, examples, tmp_path, job):
    option = {"predict": ("--data", examples / "atrium-loads.csv"), "export": ("--to", "c")}[job]
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.write_text("earlier")
    target.chmod(0o600)
    link.symlink_to(target)
    words = ["mech", job, examples / "atrium-left.json", *option, "-o", link]

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = subprocess.run([auricle.program, *words], preexec_fn=small_disk, capture_output=True)
    assert (done.returncode, target.read_text()) == (1, "earlier")
    auricle(*words)
    assert target.stat().st_size > 100
    assert target.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [link, target]


def test_a_failed_write_to_standard_output_is_a_failure(auricle):
    with Path("/dev/full").open("w") as full:
        words = [auricle.program, "ep", "simulate", "fk-planar", "--print"]
        assert subprocess.run(words, stdout=full, stderr=subprocess.PIPE).returncode == 1
