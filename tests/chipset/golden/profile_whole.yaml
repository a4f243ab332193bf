# run: check fill.blit --target {}
version: 1
about: A profile that extends none, as version 1 has them
family: amiga
amiga:
  chipset: ecs
  video: ntsc
  cpu: {model: 68030, clock_hz: 25000000, address_bits: 32}
  chip_ram_kb: 2048
  fast_ram_kb: 0x4000
