"""What recaps and the chronicle say of a story, before any page is drawn."""
