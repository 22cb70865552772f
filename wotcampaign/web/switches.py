"""What the GM lets players do besides rolling. It is no part of the story, so it is kept beside the seats."""

from pathlib import Path

from wotcampaign import files

SWITCHES = {
    "pools": "Change their own pools",
    "items": "Change their own items",
    "words": "Add a few words to their roll",
    "dice": "Take back dice that they mistyped",
}


class Switches:
    def __init__(self, campaign: Path) -> None:
        self.path = campaign.with_name(f"{campaign.name}.switched-off.txt")

    def off(self) -> frozenset[str]:
        """If the file is there but cannot be read, all of them."""
        try:
            return frozenset(SWITCHES.keys() & self.path.read_text("utf-8").split())
        except FileNotFoundError:
            return frozenset()
        except (OSError, UnicodeError):
            return frozenset(SWITCHES)

    def turn(self, name: str, on: bool) -> None:
        off = self.off() - {name} if on else self.off() | {name}
        files.write(self.path, (f"{each}\n".encode() for each in sorted(off)))
