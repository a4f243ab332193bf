	section code,code
	xdef start
start:	lea data,a0
	bra far
.l	dbf d0,.l
	beq .n
	nop
.n	bsr start
	ds.b 200
far	move.l #z+4,d0
	rts
	section d,data_c
data	dc.w 1,2
	dc.l far
	section z,bss_c
z	ds.b 100
