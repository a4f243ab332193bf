; run: disasm {} --emit c
