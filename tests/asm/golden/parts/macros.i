clear	macro
	wipe	\1
	endm
wipe	macro
	clr.l	\1
	endm
	wipe	#1
