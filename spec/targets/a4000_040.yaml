version: 1
about: Amiga 4000/040, PAL
extends: a1200
amiga:
  cpu: {model: 68040, clock_hz: 25000000, address_bits: 32}
  fast_ram_kb: 8192
