line-palettes:
  level: warning
  meaning: An ILBM changes its palette from line to line, and those changes are not read.
