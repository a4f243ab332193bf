# run: check fill.blit --target {}
extends: a5000
