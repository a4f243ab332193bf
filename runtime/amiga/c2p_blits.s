; The blits are in a table. Its cursor and the three base addresses are in the variables.
	bsr.w	<NAME>__prepare
.blit:
	bsr.s	<NAME>__wait
	bsr.s	<NAME>__next
	tst.l	(a0)
	bne.s	.blit
	rts

<NAME>__wait:
	tst.w	$002(a6)		; the first Agnus shows a blit late
.busy:
	btst	#6,$002(a6)
	bne.s	.busy
	rts

; Starts the blit at the cursor, and leaves a0 at the next. The blitter is idle.
<NAME>__next:
	lea	(<STATE>).l,a1
	movea.l	(a1),a0
	move.l	(a0)+,$040(a6)		; BLTCON0 and BLTCON1
	move.w	(a0)+,$070(a6)		; BLTCDAT
	move.w	(a0)+,$062(a6)		; BLTBMOD
	move.l	(a0)+,$064(a6)		; BLTAMOD and BLTDMOD
	move.w	(a0)+,d0
	move.l	(a0)+,d1
	add.l	0(a1,d0.w),d1
	move.l	d1,$04c(a6)		; BLTBPT
	move.w	(a0)+,d0
	move.l	(a0)+,d1
	add.l	0(a1,d0.w),d1
	move.l	d1,$050(a6)		; BLTAPT
	move.w	(a0)+,d0
	move.l	(a0)+,d1
	add.l	0(a1,d0.w),d1
	move.l	d1,$054(a6)		; BLTDPT
	move.l	(a0)+,d0
	move.l	a0,(a1)
	<WRITE_SIZE>
	rts

; All that comes before the first blit.
<NAME>__prepare:
	move.l	#<NAME>__blits,(<STATE>).l
	movem.l	a0-a1,(<STATE>+4).l
	move.l	#<SCRATCH>,(<STATE>+12).l
	bsr.s	<NAME>__wait
	moveq	#-1,d0
	move.l	d0,$044(a6)		; BLTAFWM and BLTALWM
