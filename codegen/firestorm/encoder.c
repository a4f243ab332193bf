// Turns drafts into bytes, by the layout. A draft whose header equals the one before it becomes one
// more entry of that list. A run-time field becomes a patch, and an address a relocation.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

#include <inttypes.h>

static uint8_t *descriptor_at(const Compiler *compiler, size_t offset) {
    return (uint8_t *)compiler->sections[FSB_DESCRIPTORS].characters + offset;
}

static size_t add_bytes(Compiler *compiler, size_t size) {
    static const uint8_t ZEROS[STORM_RECORD_LIMIT] = {0};
    Text *descriptors = &compiler->sections[FSB_DESCRIPTORS];
    text_append_bytes(descriptors, ZEROS, size);
    return text_length(descriptors) - size;
}

static void put_number(Compiler *compiler, size_t record, StormPlace place, int64_t value,
                       bool is_signed, const char *name) {
    const int64_t range = (int64_t)1 << 8 * place.size;
    if (place.size < 4 &&
        (value < (is_signed ? -range / 2 : 0) || value >= (is_signed ? range / 2 : range))) {
        storm_error(compiler,
                    "%" PRId64 " does not fit in the %u-byte field '%s' of the descriptor", value,
                    place.size, name);
    }
    bytes_write_little(descriptor_at(compiler, record + place.offset), place.size, (uint32_t)value);
}

static void put_fields(Compiler *compiler, const Draft *draft, const StormPlace *places,
                       size_t record) {
    FOR_EACH (place, places) {
        const Term term = draft->fields[place->id];
        if (term.node) {
            storm_emit_term(compiler, term);
            storm_emit(compiler, FSB_PATCH, (uint32_t)record + place->offset, place->size);
        } else {
            put_number(compiler, record, *place, term.offset, STORM_FIELDS[place->id].is_signed,
                       STORM_FIELD_NAMES[place->id]);
        }
    }
}

static void put_surface(Compiler *compiler, const DraftSurface *surface, size_t record) {
    const StormLayout *layout = &compiler->profile->layout;
    for (size_t i = SURFACE_ADDRESS + 1; i < STORM_SURFACE_FIELD_COUNT; i++) {
        const uint32_t value = surface->fields[i];
        put_number(compiler, record, layout->surface[i],
                   i == SURFACE_FORMAT ? layout->format_codes[value] : value, false,
                   STORM_SURFACE_FIELD_NAMES[i]);
    }
    storm_add_record(compiler, FSB_RELOCATIONS,
                     (uint32_t[]){(uint32_t)record + layout->surface[SURFACE_ADDRESS].offset,
                                  surface->buffer, surface->fields[SURFACE_ADDRESS],
                                  surface->is_shown});
}

// A layout may leave out a field, as long as no program needs it.
static void check_nothing_is_lost(Compiler *compiler, const Draft *draft, const StormShape *shape) {
    bool has_field[STORM_FIELD_COUNT] = {false};
    bool has_slot[STORM_SLOT_COUNT] = {false};
    const char *lost = NULL;
    FOR_EACH (place, shape->header) {
        has_field[place->id] = true;
    }
    FOR_EACH (place, shape->entry) {
        has_field[place->id] = true;
    }
    FOR_EACH (place, shape->surfaces) {
        has_slot[place->id] = true;
    }
    for (size_t i = 0; i < STORM_FIELD_COUNT; i++) {
        lost = !has_field[i] && !term_is(draft->fields[i], 0) ? STORM_FIELD_NAMES[i] : lost;
    }
    for (StormSlot slot = 0; slot < STORM_SLOT_COUNT; slot++) {
        lost = !has_slot[slot] && draft_has(draft, slot) ? STORM_SLOT_NAMES[slot] : lost;
    }
    if (lost) {
        storm_error(compiler, "the descriptor layout has no field '%s' in '%s'", lost,
                    STORM_OPERATION_NAMES[draft->operation]);
    }
}

static void put_header(Compiler *compiler, Draft *draft, const StormShape *shape) {
    uint32_t bits = 0;
    for (size_t flag = 0; flag < STORM_FLAG_COUNT; flag++) {
        bits |= (draft->flags >> flag & 1) << compiler->profile->layout.flag_bits[flag];
    }
    draft->fields[FIELD_OPCODE] = term_constant(shape->code);
    draft->fields[FIELD_FLAGS] = term_constant(bits);
    compiler->list_offset = add_bytes(compiler, shape->header_size);
    compiler->list_count = 0;
    compiler->list = *draft;
    put_fields(compiler, draft, shape->header, compiler->list_offset);
    FOR_EACH (place, shape->surfaces) {
        if (draft_has(draft, place->id)) {
            put_surface(compiler, &draft->surfaces[place->id],
                        compiler->list_offset + place->offset);
        }
    }
}

static void put_entry(Compiler *compiler, const Draft *draft, const StormShape *shape) {
    check_nothing_is_lost(compiler, draft, shape);
    put_fields(compiler, draft, shape->entry, add_bytes(compiler, shape->entry_size));
    put_number(compiler, compiler->list_offset, compiler->profile->layout.count,
               ++compiler->list_count, false, "count");
}

static int64_t longest_list(const Compiler *compiler) {
    return ((int64_t)1 << MINIMUM(8 * compiler->profile->layout.count.size, 31)) - 1;
}

static bool joins_list(const Compiler *compiler, const Draft *draft, const StormShape *shape) {
    const Draft *list = &compiler->list;
    if (compiler->list_count == 0 || compiler->list_count == longest_list(compiler) ||
        shape->entry_size == 0 || draft->operation < STORM_FIRST_PRIMITIVE ||
        draft->operation != list->operation || draft->flags != list->flags ||
        memcmp(draft->surfaces, list->surfaces, sizeof draft->surfaces) != 0) {
        return false;
    }
    FOR_EACH (place, shape->header) {
        if (place->id > FIELD_FLAGS &&
            !storm_terms_equal(draft->fields[place->id], list->fields[place->id])) {
            return false;
        }
    }
    return true;
}

static uint32_t bits_of(const Draft *draft, StormSlot slot) {
    return STORM_FORMATS[draft->surfaces[slot].fields[SURFACE_FORMAT]].bits;
}

void storm_encode(Compiler *compiler, Draft *draft) {
    const StormShape *shape = &compiler->profile->layout.shapes[draft->operation];
    draft->flags |= bits_of(draft, SLOT_SOURCE) == 4 ? BLT_4BPP : 0;
    draft->flags |= bits_of(draft, SLOT_DESTINATION) == 16 ? BLT_16BPP_DEST : 0;
    if (!joins_list(compiler, draft, shape)) {
        put_header(compiler, draft, shape);
    }
    put_entry(compiler, draft, shape);
}

void storm_encode_job(Compiler *compiler, uint32_t id, uint32_t flags, const uint32_t *after) {
    const StormShape *shape = &compiler->profile->layout.shapes[STORM_JOB];
    Draft draft = {STORM_JOB, flags, .fields[FIELD_JOB] = term_constant(id)};
    put_header(compiler, &draft, shape);
    FOR_EACH (earlier, after) {
        draft.fields[FIELD_AFTER] = term_constant(*earlier);
        put_entry(compiler, &draft, shape);
    }
}

void storm_flush(Compiler *compiler) {
    const size_t end = text_length(&compiler->sections[FSB_DESCRIPTORS]);
    if (end > compiler->submitted) {
        storm_emit(compiler, FSB_SUBMIT, (uint32_t)compiler->submitted,
                   (uint32_t)(end - compiler->submitted));
    }
    compiler->submitted = end;
    compiler->submit_at = ++compiler->serial;
    compiler->list_count = 0;
}

static bool can_share_header(const Compiler *compiler, size_t start, int64_t rounds) {
    const StormShape *shape = &compiler->profile->layout.shapes[compiler->list.operation];
    if (compiler->list_count == 0 || compiler->list_offset != start || shape->entry_size == 0 ||
        rounds * compiler->list_count > longest_list(compiler)) {
        return false;
    }
    FOR_EACH (place, shape->header) {
        if (compiler->list.fields[place->id].node) {
            return false;
        }
    }
    return true;
}

// The first round submits the header, with the count of all entries, and clears the cell.
void storm_flush_round(Compiler *compiler, size_t start, uint32_t rounds, int64_t most) {
    if (!can_share_header(compiler, start, most)) {
        storm_flush(compiler);
        return;
    }
    const StormLayout *layout = &compiler->profile->layout;
    const size_t entries = start + layout->shapes[compiler->list.operation].header_size;
    storm_emit(compiler, FSB_LOAD, rounds, 0);
    const size_t to_later_round = storm_emit(compiler, FSB_JUMP_IF_ZERO, 0, 0);
    storm_emit(compiler, FSB_LOAD, rounds, 0);
    storm_emit(compiler, FSB_PUSH, compiler->list_count, 0);
    storm_emit(compiler, FSB_MULTIPLY, 0, 0);
    storm_emit(compiler, FSB_PATCH, (uint32_t)start + layout->count.offset, layout->count.size);
    storm_emit(compiler, FSB_PUSH, 0, 0);
    storm_emit(compiler, FSB_STORE, rounds, 0);
    storm_flush(compiler);
    const size_t to_end = storm_emit(compiler, FSB_JUMP, 0, 0);
    storm_land_jump(compiler, to_later_round);
    storm_emit(compiler, FSB_SUBMIT, (uint32_t)entries, (uint32_t)(compiler->submitted - entries));
    storm_land_jump(compiler, to_end);
}
