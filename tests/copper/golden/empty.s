; run: check {}
