	data
logo::	ds.w	2
