// scramble(c2p, colour): the source pixel that shows a colour through a HAM conversion.
#include "codegen/front/functions.h"
#include "codegen/ir/conversion_bits.h"

IrValue function_scramble(FunctionContext *context, const IrCall *call) {
    const IrConversion *conversion = ir_ham_conversion(context->arena, context->diagnostics, call);
    if (!conversion) {
        return (IrValue){IR_VALUE_NONE};
    }
    const uint32_t color = ir_value(call, "color")->color;
    uint32_t pixel = 0;
    for (uint32_t bit = 0; bit < conversion->pixel_bits; bit++) {
        const IrPixelBit named = conversion->bits[bit];
        if (named.letter != '-') {
            const uint32_t top = 24 - 8 * (uint32_t)ir_channel_of_letter(named.letter);
            pixel |= (color >> (top - conversion->data_planes + named.weight) & 1) << bit;
        }
    }
    return ir_number_value(pixel);
}
