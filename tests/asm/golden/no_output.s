; run: asm {}
