// The whole source of a module: its symbols, then code, chip data, other data and zeroed data.
#include "base/embedded.h"
#include "codegen/amiga/module.h"

enum { ATTN_68020 = 0x0002, BEAMCON0_PAL = 0x0020 };

typedef struct Section {
    const char *name, *type;
    bool is_chip, is_zeroed;
} Section;

static const Section DATA_SECTIONS[] = {
    {"chip_data", "data_c", true, false},
    {"data", "data", false, false},
    {"chip_bss", "bss_c", true, true},
    {"bss", "bss", false, true},
};

static const char *own(const AmigaModule *module, const char *name) {
    return arena_format(module->build->arena, "%s%s", module->prefix, name);
}

static void open_section(const AmigaModule *module, Listing *listing, const char *name,
                         const char *type) {
    const char *prefix = module->build->options->section_prefix;
    listing->position = (Position){0};
    listing_blank(listing);
    listing_add(listing, "section", "%s%s,%s", prefix ? prefix : module->prefix, name, type);
}

void amiga_list_heading(const AmigaModule *module, Listing *listing) {
    const IrProgram *program = module->build->program;
    listing_remark(listing,
                   "Made by blitc from %s, for the target %s. It is yours to use as you like.",
                   path_base_name(program->source->path), path_base_name(program->target->name));
}

void amiga_list_constants(const AsmDefinition *constants, Listing *listing) {
    FOR_EACH (constant, constants) {
        listing_equate(listing, constant->name, "%u", (uint32_t)constant->value);
    }
}

static void list_imports(const AmigaModule *module, Listing *listing) {
    FOR_EACH (routine, module->order) {
        if ((*routine)->source->kind == IR_ROUTINE_EXTERN) {
            listing_add(listing, "xref", "%s", (*routine)->symbol);
        }
    }
    FOR_EACH (data, module->planner->data) {
        if ((*data)->buffer && (*data)->buffer->storage == IR_STORAGE_EXTERN) {
            listing_add(listing, "xref", "%s", amiga_label_of(module, *data));
            listing_comment(listing, "%u bytes%s", amiga_data_size(*data),
                            (*data)->is_chip ? " of chip RAM" : "");
        }
    }
}

static void list_exports(const AmigaModule *module, Listing *listing) {
    FOR_EACH (entry, module->exports) {
        listing_add(listing, "xdef", "%s", entry->symbol);
        if (module->build->options->has_underscore_aliases && !entry->is_constant) {
            listing_add(listing, "xdef", "_%s", entry->symbol);
        }
    }
}

static void list_aliases(const AmigaModule *module, Listing *listing) {
    listing_blank(listing);
    FOR_EACH (entry, module->exports) {
        if (!entry->is_constant) {
            listing_equate(listing, arena_format(listing->arena, "_%s", entry->symbol), "%s",
                           entry->symbol);
        }
    }
}

static void list_start_up(const AmigaModule *module, Listing *listing) {
    static const char PLACEHOLDER[] = "MODULE_";
    const AmigaProfile *profile = module->product->profile;
    listing_equate(listing, own(module, "NEEDS_CPU"), "%d", profile->cpu >= 68020 ? ATTN_68020 : 0);
    listing_equate(listing, own(module, "BEAMCON0"), "$%04x", profile->is_ntsc ? 0U : BEAMCON0_PAL);
    const char *rest = embedded_source(listing->arena, "runtime/amiga/startup.s")->text;
    Text text = {0};
    for (const char *at = strstr(rest, PLACEHOLDER); at; at = strstr(rest, PLACEHOLDER)) {
        text_format(&text, "%.*s%s", (int)(at - rest), rest, module->prefix);
        rest = at + strlen(PLACEHOLDER);
    }
    text_append(&text, rest);
    listing_add_text(listing, text_finish(&text, listing->arena));
}

static void list_start_up_data(const AmigaModule *module, const Section *section,
                               Listing *listing) {
    if (section->is_chip) {
        listing_label(listing, own(module, "blank_list"));
        listing_add(listing, "dc.w", "$ffff,$fffe");
    } else {
        listing_label(listing, own(module, "vectors"));
        listing_add(listing, "dc.l", "0");
        listing_comment(listing, "where the exception vectors are");
    }
}

static void list_code(const AmigaModule *module, bool has_demo, Listing *listing) {
    open_section(module, listing, "code", "code");
    if (has_demo) {
        list_start_up(module, listing);
    }
    listing_append(listing, module->routines);
    if (has_demo) {
        listing_append(listing, module->demo);
    }
    FOR_EACH (routine, module->order) {
        if ((*routine)->text) {
            listing_blank(listing);
            listing_enter(listing, (*routine)->source->position);
            listing_remark(listing, "%s", amiga_describe_routine(module, *routine));
            listing_label(listing, (*routine)->symbol);
            listing_add_text(listing, (*routine)->text);
        }
    }
}

static void list_instruction(AmigaModule *module, const CopperInstruction *instruction,
                             Listing *listing) {
    listing_enter(listing, instruction->position);
    listing_add(listing, "dc.w", "$%04x,$%04x", instruction->words[0], instruction->words[1]);
    if (instruction->address) {
        listing_comment(listing, "%s (%s sets it)", instruction->comment,
                        module->product->init.symbol);
    } else if (instruction->comment) {
        listing_comment(listing, "%s", instruction->comment);
    }
}

void amiga_list_copper(AmigaModule *module, const CopperList *list, Listing *listing) {
    const IrBuffer *buffer = list->source->buffer;
    const char *symbol = amiga_label_of(module, plan_buffer_data(module->planner, buffer));
    listing_label(listing, symbol);
    for (uint32_t copy = 0; copy < buffer->copies; copy++) {
        if (copy > 0) {
            listing_remark(listing, "its second copy");
        }
        FOR_EACH (instruction, list->copies[copy]) {
            list_instruction(module, instruction, listing);
        }
    }
    listing->position = (Position){0};
    FOR_EACH (label, list->labels) {
        listing_equate(listing, amiga_slot_symbol(module->build, label->slot), "%s+%u", symbol,
                       label->offset);
    }
}

uint32_t amiga_data_size(const PlanData *data) {
    return data->buffer ? data->buffer->size * data->buffer->copies : data->size;
}

static const char *symbol_of(void *context, const PlanData *data) {
    return amiga_label_of(context, data);
}

static void list_contents(AmigaModule *module, const PlanData *data, Listing *listing) {
    const IrBuffer *buffer = data->buffer;
    uint32_t size = amiga_data_size(data);
    if (!data->bytes) {
        listing_add(listing, "ds.b", "%u", size + size % 2);
    } else if (buffer && buffer->copies > 1) {
        uint8_t *bytes = arena_allocate(listing->arena, size + 1);
        for (uint32_t at = 0; at < size; at += buffer->size) {
            memcpy(bytes + at, data->bytes, buffer->size);
        }
        listing_add_bytes(listing, (Bytes){bytes, size + size % 2});
    } else {
        m68k_print_data(&(M68kModule){.context = module, .symbol_of = symbol_of}, data, listing);
    }
}

static void list_data(AmigaModule *module, const PlanData *data, Listing *listing) {
    const IrBuffer *buffer = data->buffer;
    listing_blank(listing);
    listing_enter(listing, buffer ? buffer->position : (Position){0});
    // A 32-bit bus takes an aligned long at once.
    uint32_t alignment = MAXIMUM(copper_alignment(module->product->lists, data),
                                 module->product->profile->cpu >= 68020 ? 4U : 2U);
    if (alignment > 2) {
        listing_add(listing, "cnop", "0,%u", alignment);
    }
    FOR_EACH (list, module->product->lists->lists) {
        if (buffer && list->source->buffer == buffer) {
            amiga_list_copper(module, list, listing);
            return;
        }
    }
    listing_label(listing, amiga_label_of(module, data));
    if (data->about) {
        listing_comment(listing, "%s", data->about);
    }
    list_contents(module, data, listing);
}

// Kickstart 1.x clears no more than 256 KB of a hunk. Later processors come with later ROMs.
static uint32_t room_for_zeros(const AmigaModule *module) {
    return module->product->profile->cpu == 68000 ? 256 * 1024 : UINT32_MAX;
}

static bool belongs(const AmigaModule *module, const PlanData *data, const Section *section) {
    const IrBuffer *buffer = data->buffer;
    bool is_zeroed = !data->bytes && !(buffer && buffer->kind == IR_BUFFER_COPPER) &&
                     amiga_data_size(data) <= room_for_zeros(module);
    return amiga_label_of(module, data) && !(buffer && buffer->storage == IR_STORAGE_EXTERN) &&
           data->is_chip == section->is_chip && is_zeroed == section->is_zeroed;
}

static void list_section(AmigaModule *module, const Section *section, bool has_demo,
                         Listing *listing) {
    uint32_t parts = has_demo && !section->is_zeroed;
    uint64_t used = 0;
    if (parts > 0) {
        open_section(module, listing, section->name, section->type);
        list_start_up_data(module, section, listing);
    }
    for (ptrdiff_t i = 0; i < arrlen(module->planner->data); i++) {
        const PlanData *data = module->planner->data[i];
        if (!belongs(module, data, section)) {
            continue;
        }
        const uint64_t size = asm_align(amiga_data_size(data), 8);
        if (parts == 0 || (section->is_zeroed && used + size > room_for_zeros(module))) {
            const char *name = ++parts == 1
                                   ? section->name
                                   : arena_format(listing->arena, "%s%u", section->name, parts);
            open_section(module, listing, name, section->type);
            used = 0;
        }
        used += size;
        list_data(module, data, listing);
    }
}

Listing *amiga_list_module(AmigaModule *module, bool has_demo) {
    Listing *listing = listing_create(module->build->arena);
    uint32_t cpu = module->product->profile->cpu;
    amiga_list_heading(module, listing);
    listing_remark(listing, "Routines need $dff000 in a6.%s",
                   cpu == 68000 ? " A comment starts with the instruction's cycles." : "");
    listing_blank(listing);
    listing_add(listing, "opt", "o-");
    listing_comment(listing, "the assembler must change no instruction");
    if (cpu >= 68020) {
        listing_add(listing, "mc68020", "%s", "");
    }
    list_exports(module, listing);
    list_imports(module, listing);
    listing_blank(listing);
    amiga_list_constants(module->constants, listing);
    list_code(module, has_demo, listing);
    for (size_t i = 0; i < COUNT_OF(DATA_SECTIONS); i++) {
        list_section(module, &DATA_SECTIONS[i], has_demo, listing);
    }
    if (module->build->options->has_underscore_aliases) {
        list_aliases(module, listing);
    }
    return listing;
}
