# run: check fill.blit --target {}
extends: a500
chip_ram_kb: 1024
