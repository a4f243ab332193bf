; run: asm {} parts/far.s -o {out}/out.exe
	bsr.s	far
	bsr.w	far
	ds.b	40000
