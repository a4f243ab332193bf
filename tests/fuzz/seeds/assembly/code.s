	move.w	(a0,d0),d1
	move.w	2(a0,a1.l),d1
	move.w	(2,a0,d0.w),d1
	move.w	(2)(a0),d1
	move.w	-(2)(a0),d1
	move.w	(1+2)*2,d1
	move.w	($400).w,d1
	move.w	-(sp),(SP)+
	movep.w	(a0),d0
	mc68020
	move.w	200(a0,d0),d1
	move.w	40000(a0),d1
	move.w	(2.w,a0,d0),d1
	move.w	(2.l,a0),d1
	move.w	(d0),d1
	mulu.l	d0,d1
	divsl.l	d0,d1
saved	reg	d0-d2/a0
	movem.l	saved,-(sp)
	movem.l	(sp)+,saved
	movem	d0,(a0)
	movem.l	d0-a6,(a0)
	movem.l	d0-3/a1,(a0)
	movem.l	#3,-(sp)
	dc.w	32<<6+1,1+2<<3,2*3&1,1!2*4,6^3|8,7-1~2,-1<<2
