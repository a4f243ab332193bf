; run: check caller.blit {}
        xdef    mine
        xref    b
mine:
        move.w  $0e(a6),d0
        rts
