version: 1
about: Amiga 1200 with a 68030 card, NTSC
extends: a1200_030
amiga:
  video: ntsc
