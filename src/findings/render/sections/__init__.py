"""The parts around the author's text, made of the paper's own nodes."""
