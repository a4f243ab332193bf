version: 1
about: Amiga 600, PAL
extends: a500
amiga:
  chipset: ecs
  chip_ram_kb: 1024
