// The model of c2p routines and of their built-ins: one screen pixel at a time.
#include "codegen/verify/model/conversion.h"

static bool get_bit(const uint8_t *bytes, int64_t bit) {
    return bit != IR_BIT_ZERO && (bytes[bit / 8] >> (7 - bit % 8) & 1);
}

static void set_bit(uint8_t *bytes, uint32_t bit, bool value) {
    const uint32_t mask = 0x80U >> bit % 8;
    bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~mask) | (value ? mask : 0));
}

// The declaration has been checked by now.
static IrConversion conversion_of(const IrRoutine *routine) {
    Arena *arena = arena_create();
    const IrConversion conversion = *ir_conversion(arena, diagnostics_create(arena), routine);
    arena_destroy(arena);
    return conversion;
}

static bool keeps_unused_bits_clear(const IrConversion *conversion, const uint8_t *chunky) {
    for (uint32_t y = 0; y < conversion->height && conversion->zero_bits; y++) {
        for (uint32_t at = 0; at < conversion->width * conversion->pixel_bits; at++) {
            const uint32_t bit = ~at & (conversion->pixel_bits - 1);
            if ((conversion->zero_bits >> bit & 1) &&
                get_bit(chunky + y * conversion->source_stride, at)) {
                return false;
            }
        }
    }
    return true;
}

void model_convert_bytes(const IrConversion *conversion, const uint8_t *chunky, uint8_t *planes) {
    for (uint32_t plane = 0; plane < conversion->depth; plane++) {
        for (uint32_t y = 0;
             y < conversion->height * conversion->down && (conversion->written_planes >> plane & 1);
             y++) {
            for (uint32_t x = 0; x < conversion->width * conversion->across; x++) {
                set_bit(planes, ir_conversion_destination_bit(conversion, x, y, plane),
                        get_bit(chunky, ir_conversion_source_bit(conversion, x, y, plane)));
            }
        }
    }
}

bool model_convert(Model *model, const IrRoutine *routine, const IrBuffer *chunky,
                   const IrBuffer *planes) {
    const IrConversion conversion = conversion_of(routine);
    if (keeps_unused_bits_clear(&conversion, model_bytes(model, chunky))) {
        model_convert_bytes(&conversion, model_bytes(model, chunky), model_bytes(model, planes));
    } else {
        model_give_up_on(model, planes);
    }
    return true;
}

bool model_chain(Model *model, const IrCall *call) {
    return model_convert(model, ir_value(call, "c2p")->routine, ir_value(call, "chunky")->buffer,
                         ir_value(call, "planes")->buffer);
}

// Whether a change to either buffer shows on the machine depends on timing, so the model rules it
// out.
bool model_meanwhile(Model *model, const IrCall *call) {
    const IrBuffer *buffers[] = {ir_value(call, "chunky")->buffer,
                                 ir_value(call, "planes")->buffer};
    const uint8_t *bytes[2];
    const uint8_t *before[2];
    Arena *arena = arena_create();
    bool is_well = model_chain(model, call);
    for (size_t i = 0; i < 2; i++) {
        bytes[i] = model_bytes(model, buffers[i]);
        before[i] = arena_copy(arena, bytes[i], buffers[i]->size);
    }
    is_well = is_well && model_run(model, call->body);
    for (size_t i = 0; i < 2 && is_well; i++) {
        is_well = memcmp(bytes[i], before[i], buffers[i]->size) == 0 ||
                  model_fail(model, call->position,
                             "the block changes '%s' while '%s' is using it; give it 'buffers: 2' "
                             "and flip() it first",
                             buffers[i]->name, ir_value(call, "c2p")->routine->name);
    }
    arena_destroy(arena);
    return is_well;
}

bool model_ham_control(Model *model, const IrCall *call) {
    const IrConversion conversion = conversion_of(ir_value(call, "c2p")->routine);
    uint8_t *planes = model_bytes(model, ir_value(call, "planes")->buffer);
    for (uint32_t plane = 0; plane < conversion.depth; plane++) {
        const uint16_t word = ir_conversion_control_word(&conversion, plane);
        for (uint32_t y = 0;
             y < conversion.height * conversion.down && !(conversion.written_planes >> plane & 1);
             y++) {
            for (uint32_t x = 0; x < conversion.width * conversion.across; x++) {
                set_bit(planes, ir_conversion_destination_bit(&conversion, x, y, plane),
                        word >> (15 - x % 16) & 1);
            }
        }
    }
    return true;
}
