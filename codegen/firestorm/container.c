// Writes the .fsb container, which spec/fsb.md describes.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

static void add_words(Text *text, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bytes_write_little((uint8_t *)arraddnptr(text->characters, 4), 4, words[i]);
    }
}

static void pad(Text *text) {
    text_append_bytes(text, "\0\0\0", -text_length(text) & 3);
}

uint32_t storm_record_count(const Compiler *compiler, FsbSection section) {
    return (uint32_t)(text_length(&compiler->sections[section]) / fsb_record_size(section));
}

void storm_add_record(Compiler *compiler, FsbSection section, const uint32_t *words) {
    add_words(&compiler->sections[section], words, fsb_record_size(section) / 4);
}

uint32_t storm_add_name(Compiler *compiler, const char *name) {
    const uint32_t offset = storm_record_count(compiler, FSB_NAMES);
    text_append_bytes(&compiler->sections[FSB_NAMES], name, strlen(name) + 1);
    return offset;
}

static uint32_t add_data(Compiler *compiler, const void *bytes, size_t size) {
    const uint32_t offset = storm_record_count(compiler, FSB_DATA);
    text_append_bytes(&compiler->sections[FSB_DATA], bytes, size);
    pad(&compiler->sections[FSB_DATA]);
    return offset;
}

static uint32_t flags_of(const IrBuffer *buffer) {
    return (buffer->kind == IR_BUFFER_TABLE ? FSB_IS_TABLE : 0) |
           (buffer->is_signed ? FSB_IS_SIGNED : 0) |
           (ir_buffer_is_constant(buffer) ? FSB_IS_CONSTANT : 0) |
           (buffer->storage == IR_STORAGE_EXTERN ? FSB_IS_EXTERN : 0) |
           (buffer->storage == IR_STORAGE_PARAMETER ? FSB_IS_PARAMETER : 0) |
           (buffer->is_internal ? FSB_IS_INTERNAL : 0) |
           (buffer->is_interleaved ? FSB_IS_INTERLEAVED : 0);
}

static void describe_declared(Compiler *compiler, const IrBuffer *buffer, uint32_t *words) {
    const bool is_table = buffer->kind == IR_BUFFER_TABLE;
    words[FSB_BUFFER_FLAGS] = flags_of(buffer);
    words[FSB_BUFFER_COPIES] = buffer->storage == IR_STORAGE_PARAMETER ? 1 : buffer->copies;
    if (buffer->storage == IR_STORAGE_INITIALIZED) {
        words[FSB_BUFFER_DATA] = add_data(compiler, buffer->bytes, buffer->size);
    }
    words[FSB_BUFFER_DEPTH] = is_table ? 8 * buffer->element_size : buffer->depth;
    if (is_table) {
        return;
    }
    words[FSB_BUFFER_FORMAT] = storm_add_name(compiler, IR_FORMATS[buffer->format].name);
    words[FSB_BUFFER_WIDTH] = buffer->width;
    words[FSB_BUFFER_HEIGHT] = buffer->height;
    words[FSB_BUFFER_STRIDE] = buffer->stride;
    words[FSB_BUFFER_PLANE_STRIDE] = buffer->plane_stride;
    if (buffer->palette) {
        words[FSB_BUFFER_PALETTE] = storm_record_count(compiler, FSB_DATA);
        words[FSB_BUFFER_COLORS] = (uint32_t)arrlen(buffer->palette->colors);
        add_words(&compiler->sections[FSB_DATA], buffer->palette->colors, words[FSB_BUFFER_COLORS]);
    }
}

static void add_buffer_record(Compiler *compiler, const ModuleBuffer *buffer) {
    uint32_t words[FSB_BUFFER_WORDS] = {[FSB_BUFFER_NAME] = storm_add_name(compiler, buffer->name),
                                        [FSB_BUFFER_FLAGS] = FSB_IS_TABLE | FSB_IS_INTERNAL,
                                        [FSB_BUFFER_MEMORY] = buffer->memory,
                                        [FSB_BUFFER_OFFSET] = buffer->offset,
                                        [FSB_BUFFER_SIZE] = (uint32_t)buffer->size,
                                        [FSB_BUFFER_COPIES] = 1,
                                        [FSB_BUFFER_DATA] = FSB_NONE,
                                        [FSB_BUFFER_DEPTH] = 8};
    if (buffer->declared) {
        describe_declared(compiler, buffer->declared, words);
    } else if (buffer == &compiler->buffers[compiler->pool]) {
        words[FSB_BUFFER_FLAGS] |= FSB_IS_CONSTANT;
        words[FSB_BUFFER_DATA] = add_data(compiler, compiler->pool_bytes.characters, buffer->size);
    }
    storm_add_record(compiler, FSB_BUFFERS, words);
}

Bytes storm_write_container(Compiler *compiler) {
    FOR_EACH (buffer, compiler->buffers) {
        add_buffer_record(compiler, buffer);
    }
    storm_profile_print(&compiler->sections[FSB_PROFILE], compiler->profile);
    uint32_t header[FSB_HEADER_WORDS] = {
        FSB_MAGIC, FSB_VERSION, 4 * FSB_HEADER_WORDS, [FSB_HEADER_CELLS] = compiler->cell_count};
    for (FsbSection section = 0; section < FSB_SECTION_COUNT; section++) {
        header[FSB_HEADER_SECTIONS + 2 * section] = header[FSB_HEADER_SIZE];
        header[FSB_HEADER_SECTIONS + 2 * section + 1] = storm_record_count(compiler, section);
        pad(&compiler->sections[section]);
        header[FSB_HEADER_SIZE] += (uint32_t)text_length(&compiler->sections[section]);
    }
    Text file = {0};
    add_words(&file, header, FSB_HEADER_WORDS);
    for (size_t section = 0; section < FSB_SECTION_COUNT; section++) {
        const Text *bytes = &compiler->sections[section];
        text_append_bytes(&file, bytes->characters, text_length(bytes));
    }
    uint8_t *checksum = (uint8_t *)file.characters + 4 * FSB_HEADER_CHECKSUM;
    bytes_write_little(
        checksum, 4,
        fsb_checksum(checksum + 4, text_length(&file) - 4 * (FSB_HEADER_CHECKSUM + 1)));
    return text_finish_bytes(&file, compiler->arena);
}
