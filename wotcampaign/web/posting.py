"""Posting a session to the group's Discord. It can take a while, so it is done away from the table's thread."""

from wotcampaign.app import sharing
from wotcampaign.app.file import CampaignFile
from wotcampaign.errors import CampaignError
from wotcampaign.text import parse_number
from wotcampaign.web.forms import Fields, text
from wotcampaign.web.replies import Reply, button, failed, said, sentences


def post(file: CampaignFile, fields: Fields) -> Reply:
    try:
        if "forget" in fields:
            sharing.set_webhook(file, None)
            return said(200, "The webhook is forgotten.")
        shared = sharing.prepare(file.view(players=True), parse_number(text(fields, "session"), "session number"))
        return said(200, sharing.post(file, shared, text(fields, "webhook") or None, again="again" in fields).words)
    except sharing.MaybePostedError as error:
        again = button("Post it anew", "share", fields | {"again": "on"})
        return said(409, error.message, sentences(error.advice), buttons=[again])
    except CampaignError as error:
        return failed(error)
