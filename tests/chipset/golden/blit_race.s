; run: check caller.blit {}
        xdef    mine
        xref    b
mine:
        move.l  #$01000000,$40(a6)
        move.w  #0,$66(a6)
        move.l  #b,$54(a6)
        move.w  #64*64+2,$58(a6)
        move.w  b+254,d0
        rts
