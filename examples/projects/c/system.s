; The least that a program must do to borrow the machine. Your project has its own.

OldOpenLibrary	= -408
CloseLibrary	= -414
Forbid		= -132
Permit		= -138
LoadView	= -222
WaitBlit	= -228
WaitTOF		= -270
OwnBlitter	= -456
DisownBlitter	= -462
gb_ActiView	= 34
gb_copinit	= 38
DMACONR		= $dff002
INTENAR		= $dff01c
COP1LC		= $dff080
DMACON		= $dff096
INTENA		= $dff09a

_start::
	movem.l	a2/a6,-(sp)
	move.l	4.w,a6
	lea	graphics(pc),a1
	jsr	OldOpenLibrary(a6)
	move.l	d0,a2
	jsr	Forbid(a6)
	exg	a2,a6
	move.l	gb_ActiView(a6),-(sp)
	sub.l	a1,a1
	bsr.s	load_view
	jsr	OwnBlitter(a6)
	jsr	WaitBlit(a6)
	bsr.s	borrow_chips
	jsr	DisownBlitter(a6)
	move.l	(sp)+,a1
	bsr.s	load_view
	exg	a2,a6
	jsr	Permit(a6)
	move.l	a2,a1
	jsr	CloseLibrary(a6)
	movem.l	(sp)+,a2/a6
	moveq	#0,d0
	rts

load_view:
	jsr	LoadView(a6)
	jsr	WaitTOF(a6)
	jmp	WaitTOF(a6)

borrow_chips:
	move.w	DMACONR,-(sp)
	move.w	INTENAR,-(sp)
	move.w	#$7fff,INTENA
	move.w	#$0120,DMACON		; no bitplanes or sprites yet
	move.w	#$8240,DMACON		; blitc's routines need blitter DMA
	ifd	UNDERSCORE
	jsr	_run_game
	else
	jsr	run_game
	endc
	jsr	WaitBlit(a6)
	move.l	gb_copinit(a6),COP1LC
	or.l	#$80008000,(sp)
	move.w	(sp)+,INTENA
	move.w	(sp)+,DMACON
	rts

graphics:
	dc.b	"graphics.library",0
	even
