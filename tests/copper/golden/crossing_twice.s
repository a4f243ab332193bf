; run: check {} --target a1200
	dc.w	$0100,$1200,$00e0,0,$00e2,0
	dc.w	$ffd1,$fffe
	rept	8
	dc.w	$0180,REPTN
	endr
	dc.w	$ffdf,$fffe
	dc.w	$0107,$fffe,$0180,0
	dc.w	$ffff,$fffe
