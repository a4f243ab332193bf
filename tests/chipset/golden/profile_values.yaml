# run: check fill.blit --target {}
extends: a500
amiga:
  chipset: AGA
  fastram_kb: 3
  chip_ram_kb: 700
  cpu: 68020
