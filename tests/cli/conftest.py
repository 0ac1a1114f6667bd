import pytest

from referee.cli import main


@pytest.fixture
def referee(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process, in an empty folder: its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *args: None)

    def run(*args):
        with pytest.raises(SystemExit) as ended:
            main(list(args))
        return (ended.value.code, *capsys.readouterr())

    return run
