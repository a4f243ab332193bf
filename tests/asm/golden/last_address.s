; run: asm {} -o {out}/out.bin
	org	$fffffffe
	dc.l	1
