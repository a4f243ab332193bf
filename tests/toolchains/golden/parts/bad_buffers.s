	data_c
	dc.b	0
odd_one::	ds.b	5
small::	ds.w	7
