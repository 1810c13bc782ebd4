"""One writer for each output format. None knows another."""
