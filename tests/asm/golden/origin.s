; run: asm {} -o {out}/out.exe
	org	$1000
	rts
