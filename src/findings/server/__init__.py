"""The preview and the review page, on loopback."""
