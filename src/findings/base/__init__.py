"""Problems and their locations, files, settings and YAML."""
