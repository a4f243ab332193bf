
; The demo takes the level 3 vector first. Its start-up code puts the old one back.
<NAME>__install:
	move.l	a0,d0
	movea.l	(<VBR>).l,a0
	move.l	#<NAME>_interrupt,$6c(a0)
	movea.l	d0,a0
