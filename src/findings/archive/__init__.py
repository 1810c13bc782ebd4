"""Filed findings as readers meet them: their changes, their standing, and all that a page shows."""
