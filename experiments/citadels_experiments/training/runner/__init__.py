"""`train`: a config into a folder. The rest of `training` is a library, and knows nothing of this."""
