import re


def test_version(auricle):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", auricle.run("--version").stdout)


def test_an_unknown_command_is_named(auricle):
    assert "'mechanics' is not expected" in auricle.refuses("mechanics")


def test_the_examples_come_with_the_program(auricle, examples, tmp_path):
    auricle("example", "-o", tmp_path)
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_bytes() for path in examples.glob("*.*")}


def test_an_edited_example_is_replaced_only_by_force(auricle, examples, tmp_path):
    edited = tmp_path / "spiral.toml"
    edited.write_text("mine")
    assert "spiral.toml: this differs" in auricle.refuses("example", "-o", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    auricle("example", "-o", tmp_path, "--force")
    assert edited.read_bytes() == (examples / "spiral.toml").read_bytes()


def test_a_list_may_have_spaces_after_its_commas(auricle, examples, tmp_path):
    fit = ("ep", "fit", examples / "strand.csv", "-o", tmp_path, "--model", "mitchell-schaeffer")
    result = auricle(*fit, "--steps", 1, "--estimate", "D, tau_out", "--set", "D=0.2, tau_out=5")
    assert result["parameters"]["tau_out"]["first_guess"] == 5
