; run: check caller.blit {}
        xdef    mine
        xref    b
mine:
        clr.w   $180(a6)
        rts
