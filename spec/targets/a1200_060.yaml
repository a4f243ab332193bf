version: 1
about: Amiga 1200 with a 68060 card, PAL
extends: a1200
amiga:
  cpu: 68060
  cpu_mhz: 50
  fast_ram_kb: 8192
