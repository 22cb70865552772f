"""Rolls from spreadsheets and virtual tabletops: the one path from plain records into the log."""
