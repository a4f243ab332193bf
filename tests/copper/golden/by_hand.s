; run: check {} --label list
COLOR00	equ	$180
	xref	elsewhere
start:	lea	list,a0
	jsr	elsewhere
	rts
list:	dc.w	$0100,$2200
	dc.w	$00e0,0,$00e2,0		; patched later; plane 2 is forgotten
	dc.l	$6401fffe,$01800f00
	dc.w	$65d3,$fffe
	dc.w	$0108
modulo:	dc.w	-40
	dc.w	$f007,$fffe,COLOR00,$0f0
	dc.w	$1007,$fffe,COLOR00,$00f	; meant for line 272
	dc.w	$ffff,$ff01
	dc.w	$0024,0			; halts, though it is skipped
	dc.w	$ffff,$fffe
