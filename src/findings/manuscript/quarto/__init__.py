"""The reader and the writer of Markdown, Quarto and R Markdown as researchers keep them."""
