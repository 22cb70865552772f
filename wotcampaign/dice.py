"""Five six-sided dice: typed from the table, or thrown by the program."""

import re

from wotcampaign.errors import CampaignError
from wotcampaign.text import counted, quoted

Dice = tuple[int, ...]

COUNT = 5
THROWS = 7776  # every way that five dice can fall
_HINT = "Give five dice from 1 to 6, such as 65421 or 6,5,4,2,1."


def parse_dice(text: str) -> Dice:
    """Read `65421`, `6,5,4,2,1` or `6 5 4 2 1`."""
    faces = re.split(r"[\s,;]+", text.strip().strip("[](),;").strip())
    if len(faces) == 1:
        faces = list(faces[0])
    for face in faces:
        if face not in ("1", "2", "3", "4", "5", "6"):
            raise CampaignError(f"The dice {quoted(text)} include {quoted(face)}, which is no face of a d6.", _HINT)
    if len(faces) != COUNT:
        raise CampaignError(f"{quoted(text)} is {counted(len(faces), 'die', 'dice')}, not five.", _HINT)
    return tuple(map(int, faces))
