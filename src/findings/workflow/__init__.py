"""What users do: the Python API behind the commands."""
