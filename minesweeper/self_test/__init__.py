"""The self-test, which derives the panel and stick settings from a few presses."""
