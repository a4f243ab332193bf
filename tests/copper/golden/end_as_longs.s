; run: check {}
	dc.w	$0180,0
	dc.l	$ffff,$fffe
