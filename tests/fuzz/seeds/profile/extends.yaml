version: 1
extends: a1200_030
amiga:
  cpu: {model: 68060, clock_hz: 66000000, costs: {rotate: 8, read: 3}}
  fast_ram_kb: 16384
  video: ntsc
