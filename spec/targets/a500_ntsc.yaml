version: 1
about: Amiga 500, NTSC
extends: a500
amiga:
  video: ntsc
