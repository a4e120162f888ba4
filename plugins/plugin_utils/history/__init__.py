"""What `inspect` remembers between runs, and what it makes of that. docs/history.md describes it."""
