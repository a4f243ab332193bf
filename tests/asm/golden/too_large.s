; run: asm {} {} -o {out}/out.exe
	bss
	ds.b	40000000
