#!/bin/sh
# Prints the man page blitc(1). The subcommands and their options come from the --help of the
# program given, so the two cannot disagree.
set -eu
blitc=$1

subcommands() {
    "$blitc" --help | sed -n 's/^[a-z: ]* blitc \([a-z]*\) .*/\1/p'
}

escape() {
    sed 's/\\/\\e/g; s/-/\\-/g'
}

cat <<EOF
.TH BLITC 1 "" "$("$blitc" --version)" "User Commands"
.SH NAME
blitc \- compile and verify Amiga blits, copper lists and c2p routines; assemble 68k code
.SH SYNOPSIS
.nf
EOF
for name in $(subcommands); do
    "$blitc" "$name" --help | escape | sed -n '1s/^usage: \(blitc [a-z]*\)/\\fB\1\\fR/p'
done
cat <<'EOF'
.fi
.SH DESCRIPTION
A
.BR blit (5)
file says which pixels should change.
.B blitc
works out the registers, emits the code, runs that code on its simulator, and fails the build if
the result is not what the file says.
It is also an assembler for Motorola 68k source, as Devpac and vasm write it.
.PP
The ending of an output picks its kind:
.B .s
source,
.B .i
its include file,
.BR .c " and " .h
C,
.B .o
an object,
.B .bin
a flat image,
.B .exe
an AmigaDOS program,
.B .adf
a disk that boots it, and
.B .fsb
FireStorm descriptors.
Outputs replace the old files only once all of them are whole.
.SH SUBCOMMANDS
EOF
for name in $(subcommands); do
    echo ".SS $name"
    "$blitc" "$name" --help | escape | awk '
        NR == 2 { print toupper(substr($0, 3, 1)) substr($0, 4) "." }
        NR > 2 && /^  \\-/ {
            split(substr($0, 3), parts, /  +/)
            print ".TP\n\\fB" parts[1] "\\fR\n\\&" parts[2]
        }'
done
cat <<'EOF'
.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
The input is at fault, verification failed, or an output could not be written.
.TP
.B 2
Wrong usage.
.TP
.B 70
A fault of blitc's own.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is set, diagnostics have no colour even on a terminal.
.SH EXAMPLES
.nf
blitc run sky.blit \-o sky.png
blitc build sky.blit \-o sky.exe \-o sky.adf
blitc build game.blit \-o game.o \-o game.i \-\-depfile game.d
blitc asm main.s music.s \-o demo.exe
.fi
.SH NOTES
Nothing that blitc makes has been run on a real Amiga or a FireStorm board.
.SH SEE ALSO
.BR blit (5).
The manual and the examples are installed in
.IR share/doc/blitc ;
start with
.I docs/tutorial.md
or
.IR docs/guide.md .
EOF
