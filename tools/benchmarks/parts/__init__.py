"""Each module is a part: its `run(root)` is given an empty folder and prints its figures."""
