
; Starts the conversion, and leaves the rest to the blitter's interrupt. Nothing else may use the
; blitter until it is finished. a0 chunky, a1 planes, a6 $dff000; may change d0-d1/a0-a1.
<NAME>_start:
	bsr.w	<NAME>__prepare
	st	(<STATE>+16).l		; it is running
	move.w	#$8040,$09c(a6)		; INTREQ: as if a blit had just ended
	move.w	#$c040,$09a(a6)		; INTENA
	rts

; Returns when the planes are complete.
<NAME>_finish:
.running:
	tst.b	(<STATE>+16).l
	bne.s	.running
	rts

; The level 3 handler, or where one jumps for the blitter's interrupt.
<NAME>_interrupt:
	movem.l	d0-d1/a0-a1/a6,-(sp)
	lea	($dff000).l,a6
	move.w	#$0040,$09c(a6)		; INTREQ, twice since a 68040 can outrun the first
	move.w	#$0040,$09c(a6)
	bsr.w	<NAME>__wait
	movea.l	(<STATE>).l,a0
	tst.l	(a0)
	beq.s	.done
	bsr.w	<NAME>__next
	bra.s	.leave
.done:
	move.w	#$0040,$09a(a6)		; INTENA
	sf	(<STATE>+16).l
.leave:
	movem.l	(sp)+,d0-d1/a0-a1/a6
	rte
