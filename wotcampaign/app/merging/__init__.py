"""Taking in what another copy of the campaign has logged since the two parted."""
