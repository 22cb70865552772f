import pytest

from wotcampaign.importers.columns import Headers
from wotcampaign.importers.reading import read_sources
from wotcampaign.importers.record import Findings
from wotcampaign.importers.spreadsheet import Layout


@pytest.fixture
def read(tmp_path):
    """The records and the findings of a path, or of a file with this text or these bytes."""

    def read(content, columns=(), dates=None, format=None, encoding=None):
        path, findings = content, Findings()
        if isinstance(content, str | bytes):
            path = tmp_path / "rolls.txt"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        (source,) = read_sources([path], Layout(Headers(columns), dates, None, format, encoding), findings)
        return source.records, findings

    return read
