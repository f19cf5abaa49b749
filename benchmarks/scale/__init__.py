"""Time and memory on large tables, and the refusals past each limit."""
