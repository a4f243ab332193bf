line-palettes:
  level: warning
  meaning: An ILBM changes its palette from line to line, and those changes are not read.
lost-transparency:
  level: warning
  meaning: An indexed picture has transparent pixels of a colour other than 0, which will be drawn.
