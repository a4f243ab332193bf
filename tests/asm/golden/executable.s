; run: asm {} -o {out}/out.exe
	lea	table(pc),a0
	move.w	table.w,d0
	bra	$1000
	dc.b	0
	dc.l	table
	data
table	dc.w	1
