"""The plumbing of the `cutcard` command. The commands are in their subjects' folders."""
