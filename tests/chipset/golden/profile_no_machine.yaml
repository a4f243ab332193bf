# run: check fill.blit --target {}
family: amiga
