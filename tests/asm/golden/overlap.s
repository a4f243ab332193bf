; run: asm {} -o {out}/out.bin
	org	$100
	dc.l	1
	org	$102
	dc.l	2
