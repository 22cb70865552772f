"""Timings beside the eventsourcing library. Run them with `make bench`."""
