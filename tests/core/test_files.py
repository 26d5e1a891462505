import polars as pl
import pytest

from sparring import Setup, SparringError
from sparring.tables import to_csv, write_csv


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    def parts():
        yield pl.DataFrame({"a": [1]})
        raise KeyboardInterrupt

    (tmp_path / "log.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_csv(parts(), tmp_path / "log.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("log.csv", "old")]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    assert (
        to_csv(pl.DataFrame({"name": ["=1+1", "@x", "ann"], "x": [-1, 2, 3]}))
        == "name,x\n'=1+1,-1\n'@x,2\nann,3\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "Invalid JSON"),
        ('{"format": 2}', "format"),
        ('{"brians": {}}', "brians"),
        (
            '{"brains": {"g": {"inputs": [], "outputs": [], "layers": [{"weights": [[1]], "biases": [0]}]}}}',
            "activation",
        ),
    ],
)
def test_a_bad_setup_file_names_its_fault(tmp_path, text, message):
    (tmp_path / "setup.json").write_text(text)
    with pytest.raises(SparringError, match=rf"setup\.json is not a setup file.*{message}"):
        Setup.load(tmp_path / "setup.json")
