; run: asm {} -o {out}/out.bin
start	mvoe.w	d0,d1
move.w	d0,d1
	rts.w
	move.q	d0,d1
	move.z	d0,d1
	move.w	d0
	move.b	a0,d0
	lea	d0,a0
	move.w	d0,#1
	addq.w	#9,d0
	moveq	#200,d0
	move.w	#$12345,d0
	move.w	200(a0,d0),d1
	move.w	(a0,d0*3),d1
	move.w	(a0,d0,d1),d1
	move.w	(2,a0)+,d1
	move.w	([a0]),d1
	move.w	$8000.w,d0
	move.w	4(pc),d0
	extb.l	d0
	movec	vbr,d0
	move.w	#1+,d0
	move.w	(a0,d1
	move.w	d0,d1?
	movem.l	d0/pc,(a0)
	bra.s	next
next	bra.s	far
	bra	strat
	bra	.gone
	dc.b	"open
	dc.l	'toolong',$123456789
	dc.w	1/0
	dc.w	1 + 2
	ds.b	200
far	rts
far	rts
	)
rts
