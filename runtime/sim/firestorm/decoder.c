// Decodes descriptors.
#include "runtime/sim/firestorm/decoder.h"

#include "base/array.h"

static void decode_fields(const StormPlace *places, const uint8_t *record, int32_t *fields) {
    FOR_EACH (place, places) {
        const StormFieldFacts facts = STORM_FIELDS[place->id];
        const uint32_t top = 1U << (MINIMUM(8 * place->size, facts.bits) - 1);
        const uint32_t value =
            bytes_read_little(record + place->offset, place->size) & (2 * top - 1);
        const uint32_t sign = facts.is_signed ? top : 0;
        fields[place->id] = (int32_t)((value ^ sign) - sign);
    }
}

static bool decode_flags(const StormLayout *layout, StormDescriptor *descriptor) {
    uint32_t bits = (uint32_t)descriptor->fields[FIELD_FLAGS];
    for (uint32_t flag = 0; flag < STORM_FLAG_COUNT && bits; flag++) {
        descriptor->flags |= (bits >> layout->flag_bits[flag] & 1) << flag;
        bits &= ~(1U << layout->flag_bits[flag]);
    }
    return bits == 0;
}

static bool decode_surface(const StormLayout *layout, const uint8_t *record, uint32_t *surface) {
    for (size_t i = 0; i < STORM_SURFACE_FIELD_COUNT; i++) {
        surface[i] = bytes_read_little(record + layout->surface[i].offset, layout->surface[i].size);
    }
    for (uint32_t format = 0; format < STORM_FORMAT_COUNT; format++) {
        if (layout->format_codes[format] == surface[SURFACE_FORMAT]) {
            surface[SURFACE_FORMAT] = format;
            return true;
        }
    }
    surface[SURFACE_FORMAT] = 0;
    return surface[SURFACE_DEPTH] == 0; // no surface at all
}

static StormOperation operation_of(const StormLayout *layout, const uint8_t *header) {
    const uint32_t code = bytes_read_little(header + layout->opcode.offset, layout->opcode.size);
    uint32_t operation = 0;
    while (operation < STORM_OPERATION_COUNT && layout->shapes[operation].code != code) {
        operation++;
    }
    return (StormOperation)operation;
}

const char *storm_decode_header(const StormLayout *layout, Bytes bytes,
                                StormDescriptor *descriptor) {
    static const char CUT[] = "is cut short";
    if (bytes.size < layout->opcode.offset + layout->opcode.size) {
        return CUT;
    }
    *descriptor = (StormDescriptor){.operation = operation_of(layout, bytes.data)};
    if (descriptor->operation == STORM_OPERATION_COUNT) {
        return "has an unknown opcode";
    }
    const StormShape *shape = descriptor->shape = &layout->shapes[descriptor->operation];
    if (bytes.size < shape->header_size) {
        return CUT;
    }
    decode_fields(shape->header, bytes.data, descriptor->fields);
    descriptor->count = (uint32_t)descriptor->fields[FIELD_COUNT];
    descriptor->entries = bytes.data + shape->header_size;
    const uint64_t size = shape->header_size + (uint64_t)descriptor->count * shape->entry_size;
    if (bytes.size < size) {
        return CUT;
    }
    descriptor->size = (size_t)size;
    if (shape->entry_size == 0 && descriptor->count > 1) {
        return "is a list of an operation that has no entries";
    }
    FOR_EACH (place, shape->surfaces) {
        if (!decode_surface(layout, bytes.data + place->offset, descriptor->surfaces[place->id])) {
            return "has an unknown pixel format";
        }
    }
    return decode_flags(layout, descriptor) ? NULL : "has an unknown flag";
}

void storm_decode_entry(StormDescriptor *descriptor, uint32_t index) {
    const StormShape *shape = descriptor->shape;
    decode_fields(shape->entry, descriptor->entries + (size_t)index * shape->entry_size,
                  descriptor->fields);
}
