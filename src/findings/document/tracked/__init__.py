"""A manuscript that is checked where it lives, as a document."""
