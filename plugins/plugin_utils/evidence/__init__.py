"""Raw evidence and the bundles that store it."""
