"""The campaign itself, pure: events, decisions, the two folds, redaction and wording."""
