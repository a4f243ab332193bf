; run: check caller.blit {}
        xdef    mine
        xref    b
mine:
        move.l  #$01000000,$40(a6)
        move.l  #$80000,$54(a6)
        move.w  #64+2,$58(a6)
        rts
