"""Speed and accuracy beside the best Python and R tools."""
