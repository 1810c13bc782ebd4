"""Every number that the results hold or plainly imply, each with its labels and its expression."""
