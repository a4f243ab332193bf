; run: check {} --target a1200
	dc.w	$0100,$1200,$00e0,0,$00e2,0
	rts
	rts
