// Appending big-endian numbers and padding to a file in the making.
#pragma once

#include "asm/module.h"
#include "base/array.h"
#include "base/text.h"

static inline void binary_put(Text *file, size_t size, uint64_t value) {
    bytes_write_big((uint8_t *)arraddnptr(file->characters, size), size, (uint32_t)value);
}

static inline void binary_pad(Text *file, uint32_t alignment) {
    while (text_length(file) % alignment) {
        arrput(file->characters, 0);
    }
}
