
; Converting only while the display is off, when chip RAM is fastest (Rune Stensland's idea).
; The conversion is a second task with a stack of its own, and the copper interrupts where the
; display starts and ends. The variables: the stack pointer of whichever is not running; a byte
; each for "converting", "the caller waits" and "the conversion has the CPU"; and the stack.
; a0 chunky, a1 planes, a6 $dff000; may change d0-d1/a0-a1.
<NAME>_start:
	move.l	a2,d0
	lea	(<STATE>+1032).l,a2
	clr.w	-(a2)			; an exception frame, with the 68010's format word
	move.l	#<NAME>__task,-(a2)
	move.w	#$2000,-(a2)
	movem.l	d0-d7/a0-a6,-(a2)
	move.l	a2,(<STATE>).l
	movea.l	d0,a2
	move.l	#$ff000000,(<STATE>+4).l
	move.w	#$8010,$09c(a6)		; INTREQ: the display may be off already
	move.w	#$c010,$09a(a6)		; INTENA
	rts

; Gives the conversion all the time that it still needs.
<NAME>_finish:
	st	(<STATE>+5).l
	move.w	#$8010,$09c(a6)		; INTREQ
.converting:
	tst.b	(<STATE>+4).l
	bne.s	.converting
	move.w	#$0010,$09a(a6)		; INTENA
	rts

<NAME>__task:
	bsr.w	<NAME>
	sf	(<STATE>+4).l
	move.w	#$8010,$09c(a6)		; INTREQ: the handler never comes back here
.ended:
	bra.s	.ended

; The level 3 handler, or where one jumps for the copper's interrupt.
<NAME>_interrupt:
	movem.l	d0-d7/a0-a6,-(sp)
	lea	($dff000).l,a6
	lea	(<STATE>).l,a0
	move.w	#$0010,$09c(a6)		; INTREQ, twice since a 68040 can outrun the first
	move.w	#$0010,$09c(a6)
	move.l	$004(a6),d0		; VPOSR and VHPOSR
	lsr.l	#8,d0
	addq.w	#2,d0			; the copper's interrupt comes at the end of the line before
	andi.w	#$1ff,d0
	subi.w	#<FIRST_LINE>,d0
	cmpi.w	#<LINES>,d0
	scc	d0			; the display is off
	or.b	5(a0),d0
	and.b	4(a0),d0
	cmp.b	6(a0),d0
	beq.s	.resume
	move.b	d0,6(a0)
	movea.l	(a0),a1
	move.l	sp,(a0)
	movea.l	a1,sp
.resume:
	movem.l	(sp)+,d0-d7/a0-a6
	rte
