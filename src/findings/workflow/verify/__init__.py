"""What a sceptic runs: verify and reproduce."""
