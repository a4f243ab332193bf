version: 1
about: Amiga 4000/040, PAL
extends: a1200
amiga:
  cpu: 68040
  cpu_mhz: 25
  fast_ram_kb: 8192
