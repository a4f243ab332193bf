; run: asm {} {} -o {out}/out.exe
start::	rts
