; run: asm {} -o {out}/out.bin -D A=1.5
