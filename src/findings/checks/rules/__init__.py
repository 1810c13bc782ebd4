"""One module for each rule, with its code, its reason, and a wrong and a right example."""
