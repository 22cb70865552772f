"""The one way in. Commands are plain functions on a Transaction, in files named for nouns; reading lives on View."""
