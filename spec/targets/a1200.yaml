version: 1
about: Amiga 1200, PAL
extends: a500
amiga:
  chipset: aga
  cpu: 68020
  chip_ram_kb: 2048
