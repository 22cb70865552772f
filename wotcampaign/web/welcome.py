"""The GM's seat in a folder that has no campaign yet."""

import asyncio
import re
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wotcampaign import files
from wotcampaign.app import upkeep
from wotcampaign.app.file import CampaignFile
from wotcampaign.errors import CampaignError, UsageError
from wotcampaign.rules.ruleset import built_in
from wotcampaign.text import name_key
from wotcampaign.web import guards
from wotcampaign.web.forms import Fields, text, uploaded
from wotcampaign.web.replies import NOT_ALLOWED, failed
from wotcampaign.web.responses import UNREADABLE, answer, assets, page, tap_of
from wotcampaign.web.seats import Seats
from wotcampaign.web.table import BEGUN, NO_SEAT


class Welcome:
    def __init__(self, folder: Path, open_table: Callable[[CampaignFile], None]) -> None:
        """Its token becomes the GM's, so the link that was printed goes on working."""
        self.folder, self.token, self._open_table = folder, secrets.token_hex(16), open_table
        self.file: CampaignFile | None = None
        self._starting = asyncio.Lock()

    def routes(self) -> list[Route]:
        return [
            *assets(),
            Route("/seat/{token}/", self.endpoint),
            Route("/seat/{token}/do/{action}", self.endpoint, methods=["POST"]),
        ]

    async def endpoint(self, request: Request) -> Response:
        token = request.path_params["token"].encode(errors="replace")
        if not secrets.compare_digest(token, self.token.encode()) or not guards.admits_gm(request.scope):
            return answer(request, NO_SEAT)
        if request.method != "POST":
            games = {name: built_in(name) for name in files.games()}
            return page("welcome", games=games, folder=str(self.folder.resolve()))
        if request.path_params["action"] != "start":
            return answer(request, NOT_ALLOWED)
        if not (tap := await tap_of(request)):
            return answer(request, UNREADABLE)
        try:
            async with self._starting:
                if self.file is None:
                    self.file = await run_in_threadpool(self._start, tap[1])
                    self._open_table(self.file)
        except CampaignError as error:
            return answer(request, failed(error, typed=True))
        return answer(request, BEGUN)

    def _start(self, fields: Fields) -> CampaignFile:
        name, game, domains = (text(fields, field) for field in ("name", "rules", "domains"))
        if game not in files.games() and "file" not in fields:  # or it would be taken for a path
            raise UsageError("No rules were chosen.", "Choose a game, or a rules file.")
        stem = "-".join(re.findall(r"\w+", name_key(name).replace("'", "")))[:40]
        # Windows keeps a few short names for its devices.
        path = self.folder / f"{'campaign' if re.fullmatch(r'|con|prn|aux|nul|(com|lpt).', stem) else stem}.wot"
        with nullcontext(game) if game in files.games() else uploaded(fields) as rules:
            upkeep.create(path, name, rules, domains.split(",") if domains else None, None)
        file = CampaignFile.open(path)
        Seats(file).seat_the_gm(file.history(), self.token)
        return file
