show	macro
	dc.b	'\0','\1',NARG,\#,\?1
	endm
	show	a
	show.l	<a, b>,c
	show	(a,b)
	show
	show	<a>>b>
down	macro
	ifeq	\1
	mexit
	endc
	dc.b	\1
	down	\1-1
	endm
	down	3
each	macro
	rept	NARG
	dc.b	\+
	endr
	ifb	\4
	dc.b	CARG
	endc
	endm
	each	7,8,9
	rept	2
	rept	2,i
	dc.b	i
	endr
	dc.b	REPTN+16
	endr
	rept	0
	dc.b	1
	endr
	dc.b	REPTN
begin	macro
.top\@!
	endm
again	macro
	bra.s	.top\@@
	endm
top	begin
	nop
	again
