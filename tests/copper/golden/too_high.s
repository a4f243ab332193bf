; run: check {} --org 0x7fffe
	dc.l	-2
