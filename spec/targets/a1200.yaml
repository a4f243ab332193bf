version: 1
about: Amiga 1200, PAL
extends: a500
amiga:
  chipset: aga
  cpu: {model: 68020, clock_hz: 14187580, address_bits: 24}
  chip_ram_kb: 2048
