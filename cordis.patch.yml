# The row names the bare package, because DSH web looks for a client half only on such rows.
- insert:
    - id: winnow
      name: agent-winnow
