; Called by the demo in game.blit once a frame. It calls back to draw.

	ifd	__VASM			; blitc knows these names already when it links this file
	include	"game.i"
	endc

	xdef	move_ball

	section	logic,code

; a6 holds $dff000. May change d0-d1/a0-a1.
move_ball:
	lea	across,a0
	move.w	#screen_WIDTH-ball_WIDTH,d1
	bsr.s	bounce
	move.w	d0,-(sp)
	lea	down,a0
	move.w	#screen_HEIGHT-ball_HEIGHT,d1
	bsr.s	bounce
	move.w	d0,d1
	lsr.w	#4,d0
	move.w	d0,view_floor		; a slot of the copper list: bluer as the ball falls
	move.w	(sp)+,d0
	jmp	draw			; x in d0, y in d1

; Moves the position at a0 by its speed, and keeps it between 0 and d1. Returns it in d0.
bounce:
	move.w	(a0),d0
	add.w	2(a0),d0
	cmp.w	d1,d0
	bls.s	.inside
	neg.w	2(a0)
	move.w	(a0),d0
.inside:
	move.w	d0,(a0)
	rts

	section	state,data

across:	dc.w	20,3
down:	dc.w	40,2
