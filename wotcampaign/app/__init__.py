"""Campaign: the one API under every front end. It takes users' strings, and matches and checks them."""

from wotcampaign.app.amending import Amending
from wotcampaign.app.calling import Calling
from wotcampaign.app.characters import Characters
from wotcampaign.app.importing import Importing
from wotcampaign.app.keeping import Keeping
from wotcampaign.app.live import Live
from wotcampaign.app.narrating import Narrating
from wotcampaign.app.publishing import Publishing
from wotcampaign.app.reading import Reading
from wotcampaign.app.undoing import Undoing


class Campaign(Amending, Calling, Characters, Importing, Keeping, Live, Narrating, Publishing, Reading, Undoing):
    """An open campaign file. Get one from `create` or `open`, and use it from one thread at a time."""
