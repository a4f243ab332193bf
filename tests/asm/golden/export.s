; run: asm {} -o {out}/out.o
	xref	theirs
ours::	equ	theirs+2
