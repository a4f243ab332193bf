; run: asm {} -o {out}/out.bin
first	ds.b	2-(second-first)
second
