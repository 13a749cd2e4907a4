import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text to a CSV file, and give its path."""

    def save(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save
