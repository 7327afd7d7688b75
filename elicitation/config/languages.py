"""The languages that a study can choose. The file readers need them without Django's settings."""

LANGUAGES = [("en", "English"), ("nl", "Dutch"), ("es", "Spanish")]
