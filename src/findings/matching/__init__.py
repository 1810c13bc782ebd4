"""From mentions and results to proposed bindings."""
