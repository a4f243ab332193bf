# make                  game.exe, with an ELF gcc (Bartman's or Debian's) and elf2hunk
# make COMPILER=vbcc    game.exe, with vbcc, vasm and vlink
#
# The routines are blitc's verified 68k code. With ROUTINES=c your compiler makes them instead.

COMPILER ?= gcc
ROUTINES ?= assembly
BLITC ?= blitc
GCC ?= m68k-amiga-elf-gcc
OBJECTS = system.o main.o graphics.o

ifeq ($(COMPILER),vbcc)
COMPILE = vbccm68k -quiet -c99 -O=1 $< -o=$*.asm && \
	vasmm68k_mot -quiet -Fhunk -phxass -nowarn=62 -o $@ $*.asm
BUILD_FLAGS = --underscore
ASM_FLAGS = -D UNDERSCORE

game.exe: $(OBJECTS)
	vlink -bamigahunk -o $@ $(OBJECTS)
else
COMPILE = $(GCC) -m68000 -O2 -ffreestanding -fno-pic -Wall -Wextra -c -o $@ $<
BUILD_FLAGS = --format elf
ASM_FLAGS = --format elf

game.exe: game.elf
	elf2hunk game.elf $@

game.elf: $(OBJECTS)
	$(GCC) -nostdlib -static -Wl,--emit-relocs,-Ttext=0,--build-id=none -o $@ $(OBJECTS)
endif

ifeq ($(ROUTINES),c)
%.c %.h: %.blit
	$(BLITC) build $< -o $*.c -o $*.h --depfile $*.d

graphics.o: graphics.c
else
%.o %.h: %.blit
	$(BLITC) build $< -o $*.o -o $*.h --depfile $*.d $(BUILD_FLAGS)
endif

main.o: graphics.h

%.o: %.c
	$(COMPILE)

%.o: %.s
	$(BLITC) asm $< -o $@ $(ASM_FLAGS)

clean:
	rm -f game.exe game.elf graphics.c graphics.h *.o *.d *.asm

.PHONY: clean
.SUFFIXES:
-include $(wildcard *.d)
