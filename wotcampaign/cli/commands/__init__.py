"""One module for each family of commands. They import little at the top, because `wot --help` loads them all."""
