; Runs one traced instruction for each record, and overwrites the record with what came of it.
; test_uae.c has the layout. The beam position before and after gives the instruction's time.
SLOT	equ	$5f00
STACK	equ	$7f00
RECORDS	equ	$8000

	bra.w	start
next:	lea	STACK,sp		; at $2004, where the test stops to make the next record
	move.l	cursor,a6
	tst.w	64(a6)
	beq.w	done
	lea	66(a6),a0
	lea	SLOT,a1
	moveq	#10,d0
copy:	move.w	(a0)+,(a1)+
	dbra	d0,copy
	move.l	60(a6),a0
	move.l	a0,usp
	clr.w	-(sp)
	pea	SLOT
	move.w	64(a6),-(sp)
	movem.l	(a6),d0-d7/a0-a6
late:	cmpi.b	#$c0,$dff007		; start just after the refresh slots, so that nothing stalls
	bcs.s	late
early:	cmpi.b	#$c0,$dff007
	bcc.s	early
	move.w	$dff006,times
	rte

stubs:	rept	64			; the return address tells the vector
	bsr.w	caught
	endr
caught:	move.w	$dff006,times+2
	move.l	a6,saved
	move.l	cursor,a6
	movem.l	d0-d7/a0-a5,(a6)
	lea	56(a6),a1
	move.l	saved,(a1)+
	move.l	usp,a0
	move.l	a0,(a1)+
	moveq	#5,d0
frame:	move.l	(sp)+,(a1)+
	dbra	d0,frame
	move.l	(a1),a0
	move.l	(a0),(a1)+
	move.l	times,(a1)+
	move.l	a1,cursor
	bra.w	next

start:	move.l	sp,caller
	lea	8,a0
	lea	stubs+8,a1
	moveq	#61,d0
vector:	move.l	a1,(a0)+
	addq.l	#4,a1
	dbra	d0,vector
	bra.w	next

done:	move.l	caller,sp
	rts

cursor:	dc.l	RECORDS
caller:	dc.l	0
saved:	dc.l	0
times:	dc.l	0
