# run: check fill.blit --target {}
version: 2
extends: a500
novelty: 1
