# run: check fill.blit --target {}
extends: a500
amiga:
	chip_ram: 1
