; run: check {}
	dc.w	COLOR00,0
	dc.l	-2
