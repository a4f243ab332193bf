; run: asm {} -o {out}/out.bin
	include	"parts/macros.i"
	rept	3
	clear	a0
	endr
