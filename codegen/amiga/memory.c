// Whether a module fits the target's memory, and where it lies there for the simulator.
#include "codegen/amiga/module.h"

#include <inttypes.h>

enum { SECTION_ALIGNMENT = 8, NAMED_LARGEST = 3 };

static bool takes_chip_ram(const AmigaProfile *profile, bool is_chip) {
    return is_chip || profile->fast_ram_size == 0;
}

static bool is_counted(const AmigaModule *module, const PlanData *data, bool in_chip_ram) {
    return amiga_label_of(module, data) &&
           takes_chip_ram(module->product->profile, data->is_chip) == in_chip_ram;
}

static uint64_t size_of(const PlanData *data) {
    return data->buffer ? (uint64_t)data->buffer->size * data->buffer->copies : data->size;
}

// The largest that comes after `after` in order of falling size.
static const PlanData *next_largest(const AmigaModule *module, bool in_chip_ram,
                                    const PlanData *after) {
    const PlanData *largest = NULL;
    FOR_EACH (data, module->planner->data) {
        bool is_later = !after || size_of(*data) < size_of(after) ||
                        (size_of(*data) == size_of(after) && (*data)->index > after->index);
        if (is_counted(module, *data, in_chip_ram) && is_later &&
            (!largest || size_of(*data) > size_of(largest))) {
            largest = *data;
        }
    }
    return largest;
}

static Position position_of(const AmigaModule *module, const PlanData *data) {
    return data && data->buffer
               ? data->buffer->position
               : position_of_file(module->build->arena, module->build->program->source->path);
}

static bool check_total(const AmigaModule *module, bool in_chip_ram, uint64_t total) {
    const AmigaProfile *profile = module->product->profile;
    uint32_t size = in_chip_ram ? profile->chip_ram_size : profile->fast_ram_size;
    if (total <= size) {
        return true;
    }
    Text largest = {0};
    const PlanData *first = next_largest(module, in_chip_ram, NULL), *data = first;
    for (int i = 0; data && i < NAMED_LARGEST;
         i++, data = next_largest(module, in_chip_ram, data)) {
        text_format(&largest, "%s%s (%llu)", i ? ", " : "; the largest parts are ", data->name,
                    (unsigned long long)size_of(data));
    }
    diagnostics_error(module->build->diagnostics, position_of(module, first),
                      "the program needs %llu bytes of %s RAM, and the target %s has %u%s",
                      (unsigned long long)total, in_chip_ram ? "chip" : "fast",
                      module->build->program->target->name, size,
                      text_finish(&largest, module->build->arena));
    return false;
}

void amiga_check_memory(AmigaModule *module) {
    uint64_t totals[2] = {0};
    FOR_EACH (data, module->planner->data) {
        for (int in_chip_ram = 0; in_chip_ram < 2; in_chip_ram++) {
            totals[in_chip_ram] += is_counted(module, *data, in_chip_ram) ? size_of(*data) : 0;
        }
    }
    check_total(module, true, totals[true]);
    check_total(module, false, totals[false]);
}

bool amiga_check_flat_image(const AmigaModule *module, const AsmImage *image) {
    const Build *build = module->build;
    const uint32_t size = module->product->profile->chip_ram_size;
    uint64_t end = 0;
    FOR_EACH (segment, image->segments) {
        if (segment->section->memory == ASM_MEMORY_CHIP && segment->section->size) {
            end = MAXIMUM(end, (uint64_t)segment->address + segment->section->size);
        }
    }
    if (end <= size || !(module->planner->has_blits || arrlen(build->program->lists))) {
        return true;
    }
    const bool is_error = diagnostics_named(
        build->diagnostics, position_of(module, NULL), "org-outside-chip",
        "from --org $%x, what DMA uses ends at $%" PRIx64 ", and the chip RAM of %s ends at $%x",
        build->options->origin, end, build->program->target->name, size);
    diagnostics_cure(build->diagnostics, "lower --org, or name a target with more chip RAM");
    return !is_error;
}

const AmigaImage *amiga_place(Build *build, uint32_t chip_start) {
    const AmigaProduct *product = build->product;
    const AmigaProfile *profile = product->profile;
    const AsmModule *whole = amiga_simulated_module(product->module);
    if (!whole) {
        return NULL;
    }
    uint32_t *addresses = ARENA_ARRAY(build->arena, uint32_t, arrlenu(whole->sections) + 1);
    uint32_t fast_start = profile->fast_ram_size ? profile->fast_ram_address : 0;
    uint32_t ends[2] = {fast_start, chip_start};
    for (ptrdiff_t i = 0; i < arrlen(whole->sections); i++) {
        const AsmSection *section = &whole->sections[i];
        uint32_t *end = &ends[takes_chip_ram(profile, section->memory == ASM_MEMORY_CHIP)];
        uint32_t alignment = MAXIMUM(section->alignment, SECTION_ALIGNMENT);
        addresses[i] = (*end + alignment - 1) / alignment * alignment;
        *end = addresses[i] + section->size;
    }
    if (!check_total(product->module, true, ends[true]) ||
        !check_total(product->module, false, ends[false] - fast_start)) {
        return NULL;
    }
    AmigaImage image = {product, asm_place(build->arena, build->diagnostics, whole, addresses),
                        ends[true], ends[false]};
    return image.image ? ARENA_CLONE(build->arena, &image) : NULL;
}

uint32_t amiga_symbol_address(const AmigaImage *image, const char *symbol) {
    uint32_t address = 0;
    if (!asm_image_symbol(image->image, symbol, &address)) {
        FAULT("the module has no symbol '%s'", symbol);
    }
    return address;
}

bool amiga_data_address(const AmigaImage *image, const PlanData *data, uint32_t *address) {
    const char *label = amiga_label_of(image->product->module, data);
    return label && asm_image_symbol(image->image, label, address);
}

uint32_t amiga_buffer_address(const AmigaImage *image, const IrBuffer *buffer) {
    const AmigaModule *module = image->product->module;
    return amiga_symbol_address(image,
                                amiga_label_of(module, plan_buffer_data(module->planner, buffer)));
}

Position amiga_position_at(const AmigaImage *image, uint32_t address) {
    const AmigaAssembly *assembly = &image->product->assembly;
    const AsmLine *line = asm_image_line(image->image, address);
    if (!line || line->position.source != assembly->source) {
        return line ? line->position : (Position){0};
    }
    return assembly->listing->lines[position_line(line->position) - 1].position;
}
