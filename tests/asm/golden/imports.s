; run: asm {} -o {out}/out.exe
	xref	elsewhere
	jmp	elsewhere
