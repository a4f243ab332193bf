; run: disasm {} --label list
	rts
	data_c
	dc.w	0
list	rept	2
	dc.w	(50+REPTN)<<8+7,-2,$180,REPTN
	endr
	dc.l	-2
	dc.w	1,2
