// Runs of bytes, and integers in a stated byte order.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of_string(const char *string) {
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

// `size` is 1 to 4 in all of these.
static inline uint32_t bytes_read_big(const uint8_t *at, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | at[i];
    }
    return value;
}

static inline uint32_t bytes_read_little(const uint8_t *at, size_t size) {
    uint32_t value = 0;
    for (size_t i = size; i-- > 0;) {
        value = value << 8 | at[i];
    }
    return value;
}

static inline void bytes_write_big(uint8_t *at, size_t size, uint32_t value) {
    for (size_t i = size; i-- > 0; value >>= 8) {
        at[i] = (uint8_t)value;
    }
}

static inline void bytes_write_little(uint8_t *at, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++, value >>= 8) {
        at[i] = (uint8_t)value;
    }
}
