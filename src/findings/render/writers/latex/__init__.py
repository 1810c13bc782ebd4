"""A paper as LaTeX that pdfLaTeX compiles, with the class of any venue."""
