"""`wot play`: lines in the words of the table, run through the same commands as the shell."""
