# make             game.exe and game.adf, with blitc alone
# make linked.exe  the same program, with vasm and vlink

BLITC ?= blitc
VASM ?= vasmm68k_mot
VLINK ?= vlink

game.exe: game.blit logic.s
	$(BLITC) build game.blit logic.s -o game.exe -o game.adf --depfile game.d

linked.exe: game.o logic.o
	$(VLINK) -bamigahunk -o $@ game.o logic.o

%.o %.i: %.blit
	$(BLITC) build $< -o $*.o -o $*.i --depfile $*.o.d

logic.o: logic.s game.i
	$(VASM) -quiet -Fhunk -nowarn=62 -o $@ logic.s

clean:
	rm -f *.exe *.adf *.o *.i *.d

.PHONY: clean
-include $(wildcard *.d)
