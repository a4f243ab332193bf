version: 1
about: Amiga 500, PAL
family: amiga
amiga:
  chipset: ocs
  video: pal
  cpu: 68000
  cpu_mhz: stock
  chip_ram_kb: 512
  fast_ram_kb: 0
