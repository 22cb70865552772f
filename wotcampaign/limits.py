"""How much input is accepted. Limits bind new input only, so tightening one never locks out an old log."""

NAME = 100  # characters in a name or a trait
TITLE = 200
TEXT = 20_000  # characters in a note, a reason or a summary
REMARK = 140  # characters that a player adds to a roll
KIT = 100  # kinds of item, beyond which only the GM can add one
NUMBER = 1_000_000_000  # either side of zero
SESSION = 100_000
COUNT = 100  # characters added at once
PREP = 1_000  # lines that wait to be played
LINE = 100_000  # characters in a line of a script
TERMS = 300  # words and marks of punctuation in a roll or a change, outside quotes
FILE = 200 * 2**20  # bytes in a script or a file to import
RATING = 1_000  # ratings, modifiers and difficulties; below 1111, so four dice never pass for one
