far::	rts
hidden	rts
