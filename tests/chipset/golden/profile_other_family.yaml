# run: check fill.blit --target {}
extends: a500
family: firestorm
