"""The one error that users see: what failed, and what to do about it."""


class CampaignError(Exception):
    """Nothing was written. Front ends show `message`, then `hint`, and no traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
