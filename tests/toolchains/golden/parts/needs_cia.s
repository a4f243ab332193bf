read_key::
	move.b	$bfec01,d0
	rts
