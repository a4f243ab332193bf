# run: check fill.blit --target {}
extends: atari
