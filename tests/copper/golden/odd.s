; run: check {} --label list
	dc.b	0
list:	dc.b	-1,-1,-1,-2
