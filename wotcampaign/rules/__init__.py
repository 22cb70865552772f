"""The rules of a 5d6 game as one value, and exact odds under them. The games that ship are the TOML files here."""
