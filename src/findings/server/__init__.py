"""The preview on loopback."""
