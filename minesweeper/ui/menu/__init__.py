"""The menu. Its rarely used rows are modules of their own, which load on demand."""
