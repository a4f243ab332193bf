version: 1
about: Amiga 1200 with a 68060 card, PAL
extends: a1200
amiga:
  cpu: {model: 68060, clock_hz: 50000000, address_bits: 32}
  fast_ram_kb: 8192
