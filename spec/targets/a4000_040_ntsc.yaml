version: 1
about: Amiga 4000/040, NTSC
extends: a4000_040
amiga:
  video: ntsc
