; run: asm {} -o {out}/out.exe
	bss
	ds.l	1
