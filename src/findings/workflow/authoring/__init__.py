"""Making a study and working on its paper."""
