"""One module for each way in which reported statistics can contradict each other."""
