; run: check {} --label coperlist
copperlist:	dc.l	-2
