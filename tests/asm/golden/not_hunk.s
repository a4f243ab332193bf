; run: disasm {} --format hunk
