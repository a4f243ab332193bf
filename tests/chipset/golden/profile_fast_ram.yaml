# run: check fill.blit --target {}
extends: a1200
amiga:
  fast_ram_kb: 16384
