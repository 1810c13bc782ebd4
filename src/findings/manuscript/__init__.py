"""A paper as its reader sees it, with the exact place of every word in its source."""
