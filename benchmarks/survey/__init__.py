"""Every public call, timed."""
