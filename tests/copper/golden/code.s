; run: check {}
	moveq	#0,d0
	rts
