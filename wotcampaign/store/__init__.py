"""All SQL: the campaign file, its log and its projections."""
