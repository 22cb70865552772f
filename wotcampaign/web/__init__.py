"""The live table. Each request is parsed, passed to Campaign and shown: no rules, no SQL."""
