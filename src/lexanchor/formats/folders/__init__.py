"""The folders that lexanchor stores."""
