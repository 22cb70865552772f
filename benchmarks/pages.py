"""Each page of the browser, from a real `wot serve` on loopback, just after a write so that it is drawn afresh."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.live import served
from benchmarks.timing import ms, once
from wotcampaign import Campaign
from wotcampaign.web.table import LiveTable

PAGES = ("", "party", "story", "story?find=wolf", "secrets", "session", "records", "records?number=1", "rules")
PAGES += ("seats", "sheet?id=2", "moment?id=last", "recaps/", "recaps/1", "recaps/1.png", "chronicle/index.html")


def rows(sources: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """A row for each page, with a column for each campaign."""
    return zip((f"`{page}`" if page else "the table" for page in PAGES), *map(_times, sources), strict=True)


def _times(source: Path) -> list[str]:
    with TemporaryDirectory(dir=source.parent) as folder, Campaign.open(source) as original:
        original.backup(path := Path(folder, "pages.wot"))
        with Campaign.open(path) as campaign:
            gm = next(seat for seat in LiveTable(campaign._file).current().seats.values() if seat.role == "gm")
            with served(path) as address, httpx.Client(base_url=address, trust_env=False, timeout=300) as client:

                def afresh(page: str) -> float:
                    campaign.roll("Hero 1", "Sword", 30)
                    return once(lambda: client.get(gm.path + page, follow_redirects=True).raise_for_status())

                return [ms(median(afresh(page) for _ in range(5))) for page in PAGES]
