; run: asm {} -o {out}/out.bin
	org	0
	nop
	org	$7f000000
	nop
