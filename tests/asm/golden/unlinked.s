; run: asm {} parts/far.s -o {out}/out.exe
	jsr	hidden
	jsr	Far
