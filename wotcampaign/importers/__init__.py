"""Foreign files to plain roll records. Nothing here knows the campaign that they are bound for."""
