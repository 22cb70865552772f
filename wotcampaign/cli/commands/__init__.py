"""The commands of the terminal alone: they log nothing, or they name a file.

They import little at the top, because `wot --help` loads them all.
"""
