"""Finding reported statistics in sentences and tables. Nothing is judged here."""
