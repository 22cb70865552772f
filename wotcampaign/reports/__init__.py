"""Values to pages and files. Nothing here reads a campaign."""
