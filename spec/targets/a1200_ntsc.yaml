version: 1
about: Amiga 1200, NTSC
extends: a1200
amiga:
  video: ntsc
  cpu: {clock_hz: 14318180}
