"""Problems and their places, files and the snapshot that reads them, settings and YAML."""
