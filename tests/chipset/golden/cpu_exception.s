; run: check caller.blit {}
        xdef    mine
        xref    b
mine:
        move.w  b+1,d0
        rts
