"""A campaign session manager for tabletop games played with five six-sided dice."""

from typing import TYPE_CHECKING, Any

from wotcampaign.errors import CampaignError

if TYPE_CHECKING:
    from wotcampaign.api import Campaign

__all__ = ["Campaign", "CampaignError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `wot --help` does not pay for pydantic.
    if name == "Campaign":
        from wotcampaign.api import Campaign

        return Campaign
    raise AttributeError(name)
