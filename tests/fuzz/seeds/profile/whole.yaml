version: 1
about: Amiga 500, PAL
family: amiga
amiga:
  chipset: ocs
  video: pal
  cpu: {model: 68000}
  chip_ram_kb: 512
  fast_ram_kb: 0
