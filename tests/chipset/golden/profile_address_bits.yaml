# run: check fill.blit --target {}
extends: a1200_030
amiga:
  cpu: {model: 68000}
