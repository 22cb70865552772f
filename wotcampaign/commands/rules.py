"""House rules."""

from click import Group

from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

set_rules = Logs(
    "set",
    "app.sessions.set_rules",
    """Set a house rule (ties=fail), or name a difficulty (Daunting=35).

    It binds later rolls and never regrades earlier ones. NAME=none forgets a named difficulty.""",
    options.settings,
)
rules = Group("rules", [set_rules], help="Show, set or export the rules and named difficulties.")
