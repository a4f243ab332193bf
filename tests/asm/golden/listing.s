; run: asm {} -o {out}/out.bin --org 0x1000 --listing - --quiet
twice	macro
	add.w	\1,\1
	endm
start	lea	text(pc),a0
.loop	twice	d0
	mulu	d1,d0
	mulu	#40,d0
	movem.l	d0-d3,-(sp)
	beq.s	.loop
	dbne	d7,.loop
	nolist
	nop
	list
	rts
text	dc.b	"a long line of text",0
