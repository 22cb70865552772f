"""Who may look and act. Each seat has a token, kept in a private file beside the campaign and nowhere else."""

import secrets
from typing import Annotated, Literal, NamedTuple

from pydantic import StringConstraints, TypeAdapter, ValidationError

from wotcampaign import files
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.history import History
from wotcampaign.errors import CampaignError

Role = Literal["gm", "table", "player"]
_TOKENS = TypeAdapter(dict[str, Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]])


class Seat(NamedTuple):
    role: Role
    character: int | None
    name: str
    key: str  # the same for good, through renames and new tokens
    token: str

    @property
    def path(self) -> str:
        return f"/seat/{self.token}/"

    @property
    def signature(self) -> str:
        """Begins the key of every action that this seat logs."""
        return f"live {self.role} {self.character or 0} "


class Seats:
    """A token is filed under the fingerprint of the event that began its campaign or character.

    So it can never come to mean anyone else, whatever is undone or renamed, and whichever file takes this name.
    """

    def __init__(self, file: CampaignFile) -> None:
        self.path = file.path.with_name(f"{file.path.name}.seats.json")

    def tokens(self) -> dict[str, str]:
        """Read afresh each time, so that a seat revoked through another server is revoked here too."""
        try:
            return _TOKENS.validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValidationError) as error:
            raise CampaignError(
                f"Cannot read the seats in {self.path}: {getattr(error, 'strerror', 'the file is damaged')}.",
                "Delete that file to give everyone a new link.",
            ) from None

    def open(self, history: History) -> dict[str, Seat]:
        """By token: the GM, the big screen, and each player's character that is no secret. New ones get a token."""
        places: list[tuple[Role, int | None, str]] = [("gm", None, "GM"), ("table", None, "Big screen")]
        places += [("player", who.id, who.name) for who in history.now.characters.values() if not who.npc]
        keys = [f"{role} {history.row(character or 1).hash}" for role, character, _ in places]
        tokens = self.tokens()
        if new := {key: secrets.token_hex(16) for key in keys if key not in tokens}:
            self._save(tokens := tokens | new)
        return {tokens[key]: Seat(*place, key, tokens[key]) for place, key in zip(places, keys, strict=True)}

    def seat_the_gm(self, history: History, token: str) -> None:
        gm, *_ = self.open(history).values()
        self._save(self.tokens() | {gm.key: token})

    def revoke(self, seat: Seat) -> None:
        """The next `open` gives the seat a new token."""
        self._save({key: token for key, token in self.tokens().items() if key != seat.key})

    def _save(self, tokens: dict[str, str]) -> None:
        files.write(self.path, [_TOKENS.dump_json(tokens, indent=1)], mode=0o600)
