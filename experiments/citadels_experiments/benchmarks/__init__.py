"""Speed, measured side by side with other game libraries. `docs/performance.md` has the method and the figures."""
