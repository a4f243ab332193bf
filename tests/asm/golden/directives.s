; run: asm {} -o {out}/out.o
	section	one,rom
	section	two,code,slow
	even.w
	dc.b	1
	dc.w	2
	nop
	dc.w
	dc.s	1
	dc.b	256
	ds.b	-1
	ds.b	2,1
	cnop	4
here	dc.w	here&255
	dc.l	here+here
	ds.b	here
	equ	1
sp	equ	2
name	equr	5
	xdef	.local
	include	"missing.i"
	machine	6502
	opt	o2+
	echo	"size ",*-here
	assert	1=2
	fail	on purpose
	else
	endm
	mexit
	einline
	popsection
	if	0
	elseif	1
	endc
	bss
	dc.w	1
	if	1
	rept	2
