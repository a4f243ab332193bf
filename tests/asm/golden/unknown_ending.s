; run: asm {} -o {out}/out.rom
