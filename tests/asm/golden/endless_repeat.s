; run: asm {} -o {out}/out.bin
	rept	$7fffffff
count	set	REPTN
	endr
