import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """In python/, a child process would import the sources, which lack the compiled module."""
    monkeypatch.chdir(tmp_path)
