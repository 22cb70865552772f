"""The one reader of what people type. Input has one reading, several, or none: it is read, asked about, or refused."""
