"""A checked document to HTML, Typst and charts. Computes no result."""
