; run: asm {} -o {out}/out.adf
	ds.b	900000
