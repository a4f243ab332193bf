# What the compiler can see to be wrong with a fill.
open-outline:
  level: warning
  meaning: A fill follows edges that do not close, or lines, so some rows may have an odd number of dots.
ascending-fill:
  level: warning
  meaning: A raw blit fills rows of more than one word in ascending mode.
