; run: asm {} -o {out}/out.bin --cpu 6502
