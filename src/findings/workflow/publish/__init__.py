"""The site, exports and signatures."""
