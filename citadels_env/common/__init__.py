"""What the package uses throughout: names and YAML as people type them, files, and memory limits."""
