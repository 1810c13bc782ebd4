"""Statistics that contradict each other, which takes no results to see."""
