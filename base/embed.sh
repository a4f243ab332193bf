#!/bin/sh
# Prints the C source of EMBEDDED_FILES (see embedded.h) for the files named.
set -eu
echo '#include "base/embedded.h"'
number=0
for file; do
    echo "static const uint8_t file_$number[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
number=0
for file; do
    echo "{\"$file\", file_$number, sizeof file_$number - 1},"
    number=$((number + 1))
done
echo '{0}};'
