"""The live table. It shows things, and nothing else: a form becomes a command."""
