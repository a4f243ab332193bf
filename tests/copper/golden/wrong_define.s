; run: check {} -D LINES=many
	dc.l	-2
