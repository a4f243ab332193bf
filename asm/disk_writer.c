// A double-density disk in the Old File System, which every Kickstart reads. It holds the
// executable and a startup-sequence that runs it. Dates are left at zero, so builds repeat.
#include "asm/assembler.h"
#include "asm/formats.h"
#include "base/array.h"

#include <ctype.h>

enum { BLOCK_SIZE = 512, BLOCK_COUNT = 1760, BOOT_BLOCKS = 2, ROOT = 880, BITMAP = 881 };
enum { TABLE_SIZE = 72, DATA_SIZE = 488, DISK_NAME_LIMIT = 30 };
enum { T_HEADER = 2, T_DATA = 8, T_LIST = 16, ST_ROOT = 1, ST_USERDIR = 2, ST_FILE = -3 };

// Byte offsets in a block.
enum {
    AT_TYPE = 0,
    AT_KEY = 4,
    AT_COUNT = 8, // of table entries in use; in a data block, its number in the file
    AT_SIZE = 12,
    AT_NEXT_DATA = 16,
    AT_CHECKSUM = 20,
    AT_TABLE = 24, // in a data block, the data
    AT_BITMAP_FLAG = 312,
    AT_BITMAP = 316,
    AT_FILE_SIZE = 324,
    AT_NAME = 432,
    AT_HASH_CHAIN = 496,
    AT_PARENT = 500,
    AT_EXTENSION = 504,
    AT_SECONDARY_TYPE = 508,
};

// A boot block hands back the start of dos.library, which then runs the startup-sequence.
static const char BOOT_SOURCE[] = "FindResident = -96\n"
                                  "RT_INIT = 22\n"
                                  " dc.b 'DOS',0\n"
                                  " dc.l 0,880\n"
                                  " lea name(pc),a1\n"
                                  " jsr FindResident(a6)\n"
                                  " tst.l d0\n"
                                  " beq.s missing\n"
                                  " move.l d0,a0\n"
                                  " move.l RT_INIT(a0),a0\n"
                                  " moveq #0,d0\n"
                                  " rts\n"
                                  "missing moveq #-1,d0\n"
                                  " rts\n"
                                  "name dc.b 'dos.library',0\n";

typedef struct Disk {
    uint8_t *bytes;
    uint32_t used; // blocks, counted from the root
} Disk;

static uint8_t *field(const Disk *disk, uint32_t block, uint32_t offset) {
    return disk->bytes + block * BLOCK_SIZE + offset;
}

static void set(const Disk *disk, uint32_t block, uint32_t offset, int64_t value) {
    bytes_write_big(field(disk, block, offset), 4, (uint32_t)value);
}

static uint32_t get(const Disk *disk, uint32_t block, uint32_t offset) {
    return bytes_read_big(field(disk, block, offset), 4);
}

// Blocks are used upwards from the root, and then from the start, so that the head steps little.
static uint32_t nth_block(uint32_t number) {
    return BOOT_BLOCKS + (ROOT - BOOT_BLOCKS + number) % (BLOCK_COUNT - BOOT_BLOCKS);
}

static uint32_t add_block(Disk *disk, uint32_t type) {
    const uint32_t block = nth_block(disk->used++);
    set(disk, block, AT_TYPE, type);
    return block;
}

static void set_name(const Disk *disk, uint32_t block, const char *name) {
    uint8_t *at = field(disk, block, AT_NAME);
    at[0] = (uint8_t)MINIMUM(strlen(name), DISK_NAME_LIMIT);
    for (size_t i = 0; i < at[0]; i++) {
        at[i + 1] = isalnum((uint8_t)name[i]) || name[i] == '-' ? (uint8_t)name[i] : '_';
    }
}

static uint32_t add_header(Disk *disk, uint32_t type, uint32_t parent, int32_t secondary_type) {
    const uint32_t block = add_block(disk, type);
    set(disk, block, AT_KEY, block);
    set(disk, block, AT_PARENT, parent);
    set(disk, block, AT_SECONDARY_TYPE, secondary_type);
    return block;
}

static uint32_t add_entry(Disk *disk, uint32_t folder, const char *name, int32_t secondary_type) {
    const uint32_t block = add_header(disk, T_HEADER, folder, secondary_type);
    uint32_t hash = (uint32_t)strlen(name);
    for (const char *at = name; *at; at++) {
        hash = (hash * 13 + (uint32_t)toupper((uint8_t)*at)) & 0x7ff;
    }
    const uint32_t slot = AT_TABLE + 4 * (hash % TABLE_SIZE);
    set_name(disk, block, name);
    set(disk, block, AT_HASH_CHAIN, get(disk, folder, slot));
    set(disk, folder, slot, block);
    return block;
}

static void add_file(Disk *disk, uint32_t folder, const char *name, Bytes contents) {
    const uint32_t header = add_entry(disk, folder, name, ST_FILE);
    uint32_t list = header;
    uint32_t previous = header;
    set(disk, header, AT_FILE_SIZE, (int64_t)contents.size);
    for (uint32_t number = 0; number * DATA_SIZE < contents.size; number++) {
        if (number > 0 && number % TABLE_SIZE == 0) {
            const uint32_t extension = add_header(disk, T_LIST, header, ST_FILE);
            set(disk, list, AT_EXTENSION, extension);
            list = extension;
        }
        const uint32_t block = add_block(disk, T_DATA);
        const size_t size = MINIMUM(contents.size - number * DATA_SIZE, DATA_SIZE);
        set(disk, block, AT_KEY, header);
        set(disk, block, AT_COUNT, number + 1);
        set(disk, block, AT_SIZE, (int64_t)size);
        memcpy(field(disk, block, AT_TABLE), contents.data + number * DATA_SIZE, size);
        set(disk, previous, AT_NEXT_DATA, block);
        set(disk, list, AT_COUNT, number % TABLE_SIZE + 1);
        set(disk, list, AT_TABLE + 4 * (TABLE_SIZE - 1 - number % TABLE_SIZE), block);
        previous = block;
    }
}

static void add_root(Disk *disk, const char *name) {
    add_block(disk, T_HEADER);
    add_block(disk, 0);
    set(disk, ROOT, AT_SIZE, TABLE_SIZE);
    set(disk, ROOT, AT_BITMAP_FLAG, -1);
    set(disk, ROOT, AT_BITMAP, BITMAP);
    set(disk, ROOT, AT_SECONDARY_TYPE, ST_ROOT);
    set_name(disk, ROOT, *name ? name : "blitc");
}

// Marks the free blocks, and makes the longs of each used one add up to zero.
static void close_blocks(const Disk *disk) {
    for (uint32_t number = disk->used; number < BLOCK_COUNT - BOOT_BLOCKS; number++) {
        const uint32_t bit = nth_block(number) - BOOT_BLOCKS;
        const uint32_t offset = 4 + bit / 32 * 4;
        set(disk, BITMAP, offset, get(disk, BITMAP, offset) | 1U << bit % 32);
    }
    for (uint32_t number = 0; number < disk->used; number++) {
        const uint32_t block = nth_block(number);
        uint32_t sum = 0;
        for (uint32_t offset = 0; offset < BLOCK_SIZE; offset += 4) {
            sum += get(disk, block, offset);
        }
        set(disk, block, block == BITMAP ? 0 : AT_CHECKSUM, 0 - sum);
    }
}

static void add_boot_block(Arena *arena, const Disk *disk) {
    const Source *source = source_from_text(arena, "boot block", bytes_of_string(BOOT_SOURCE));
    const AsmModule *boot =
        asm_assemble(files_create(arena, diagnostics_create(arena)), source, &(AsmOptions){0});
    REQUIRE(boot);
    memcpy(disk->bytes, boot->sections[0].bytes, boot->sections[0].size);
    uint64_t sum = 0;
    for (uint32_t offset = 0; offset < BOOT_BLOCKS * BLOCK_SIZE; offset += 4) {
        sum += get(disk, 0, offset);
        sum = (sum & UINT32_MAX) + (sum >> 32);
    }
    set(disk, 0, 4, (uint32_t)~sum);
}

bool asm_write_disk(Arena *arena, Diagnostics *diagnostics, const AsmModule *module, Bytes *file) {
    Bytes program;
    if (!asm_write_executable(arena, diagnostics, module, &program)) {
        return false;
    }
    Disk disk = {.bytes = arena_allocate(arena, BLOCK_COUNT * BLOCK_SIZE)};
    add_boot_block(arena, &disk);
    add_root(&disk, path_stem(arena, module->name));
    add_file(&disk, add_entry(&disk, ROOT, "s", ST_USERDIR), "startup-sequence",
             bytes_of_string(":program\n"));
    // Each run of TABLE_SIZE data blocks needs one more that lists them.
    const size_t spare = BLOCK_COUNT - BOOT_BLOCKS - disk.used;
    const size_t room = (spare - (spare + TABLE_SIZE) / (TABLE_SIZE + 1)) * DATA_SIZE;
    if (program.size > room) {
        diagnostics_error(diagnostics, position_of_file(arena, module->name),
                          "the program has %zu bytes, and a disk has room for %zu", program.size,
                          room);
        return false;
    }
    add_file(&disk, ROOT, "program", program);
    close_blocks(&disk);
    *file = (Bytes){disk.bytes, BLOCK_COUNT * BLOCK_SIZE};
    return true;
}
