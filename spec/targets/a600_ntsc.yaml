version: 1
about: Amiga 600, NTSC
extends: a600
amiga:
  video: ntsc
