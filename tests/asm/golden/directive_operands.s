; run: asm {} -o {out}/out.bin
	ifc	"one"
	endc
	align	25
	dc.l	0
	rorg	2
	incbin	"parts/macros.i",100000
	dcb.w	(a0)
	xdef	1+1
round	equ	round+1
early	macro
	dc.w	\<late>
	endm
	early
	early	1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
late	equ	1
