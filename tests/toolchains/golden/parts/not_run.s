allocate::
	move.l	4.w,a0
	jmp	-198(a0)
