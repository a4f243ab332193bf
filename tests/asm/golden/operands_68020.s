; run: asm {} -o {out}/out.bin --cpu 68020
	move.l	#$123456789,d0
	move.w	(a0,d0.b),d1
	move.w	2(4,a0),d1
	move.w	(a0,[d0]),d1
	divs.l	d0,a0:d1
	cas2.w	d0:d1,d2:d3,(2,a0):(a1)
	bftst	d0{a0:1}
	bftst	d0{32:1}
	move.w	za0,d0
