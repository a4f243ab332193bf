; run: asm {} -o {out}/out.bin
again	macro
	again
	endm
	again
