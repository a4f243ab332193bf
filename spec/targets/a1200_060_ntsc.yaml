version: 1
about: Amiga 1200 with a 68060 card, NTSC
extends: a1200_060
amiga:
  video: ntsc
