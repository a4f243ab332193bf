	rsset	2
a	rs.b	1
b	rs.w	2
	rseven
c	rs.l	1
d	so.w	1
	dc.b	a,b,c,d,__RS,__SO
	rsreset
e	rs	1
f	fo.w	1
g	fo.l	1
	cargs	#8,h.l,i,j.b,k
	dc.b	e,f,g,h,i,j,k
	dcb.w	2,$1234
	blk.b	3,1
	dcb.b	1
	ds.l	1
	ds	1
top	dr.w	top,top
	dc.b	1
	cnop	0,8
	dc.b	2
	cnop	2,4
	dc.b	3
	even
	dc.b	4
	align	3
	dc.b	5
	odd
	dc.b	6
	rorg	32,$ff
	if	1
	dc.b	1
	 ifeq	1
	 dc.b	2
	 else
	 dc.b	3
	 endc
	else
	 if	undefined
	 not an instruction (
	 endif
	endif
	iflt	0
	dc.b	4
	elif	1
	dc.b	5
	elseif
	dc.b	6
	endc
	ifnd	later
	dc.b	7
	endc
later	equ	1
	ifd	later
	dc.b	8
	endc
	ifc	'a',"a"
	dc.b	9
	endc
	iif	later dc.b 10
	rem
	dc.b	11
	erem
	end
	dc.b	12
