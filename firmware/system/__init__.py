"""The Debian package: its files, and the programs that build it."""
