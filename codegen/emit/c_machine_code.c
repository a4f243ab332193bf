// A c2p is scheduled by the instruction, which no C compiler would keep. So the C file holds its
// 68k code as an array, and functions that call into it.
#include "codegen/c2p/c2p.h"
#include "codegen/emit/c_writer.h"

// A long that holds an address.
typedef struct Pointer {
    uint32_t offset;
    const char *target;
    int32_t addend;
} Pointer;

// The C name of what the code refers to. The one name that is no data is the demo's MODULE_vectors.
static const char *use_symbol(CWriter *writer, const char *symbol) {
    FOR_EACH (data, writer->module->planner->data) {
        const char *label = amiga_label_of(writer->module, *data);
        if (label && strcmp(label, symbol) == 0) {
            return c_use_data(writer, *data);
        }
    }
    return symbol;
}

// Runs of words, with a pointer between each two.
static void print_code_fields(CWriter *writer, Bytes code, const Pointer *pointers, bool as_types) {
    uint32_t start = 0;
    for (ptrdiff_t i = 0; i <= arrlen(pointers); i++) {
        const uint32_t end = i < arrlen(pointers) ? pointers[i].offset : (uint32_t)code.size;
        if (end > start && as_types) {
            c_line(writer, "    unsigned short words%td[%u];", i, (end - start) / PLAN_WORD);
        } else if (end > start) {
            c_line(writer, "    {");
            c_print_numbers(writer, (Bytes){code.data + start, end - start}, PLAN_WORD, false);
            c_line(writer, "    },");
        }
        if (i < arrlen(pointers) && as_types) {
            c_line(writer, "    const void *pointer%td;", i);
        } else if (i < arrlen(pointers)) {
            c_print_pointer(writer, pointers[i].target, pointers[i].addend);
        }
        start = end + PLAN_LONG;
    }
}

static void print_array(CWriter *writer, const AsmSection *section, const char *name) {
    const Bytes code = {section->bytes, section->size};
    Pointer *pointers = NULL;
    FOR_EACH (relocation, section->relocations) {
        REQUIRE(relocation->size == PLAN_LONG && !relocation->is_relative);
        const char *target = relocation->symbol ? use_symbol(writer, relocation->symbol) : name;
        arrput(pointers, ((Pointer){relocation->offset, target, relocation->addend}));
    }
    c_line(writer, "\n/* 68k code. The assembly output shows its source. */\nconst struct {");
    print_code_fields(writer, code, pointers, true);
    c_line(writer, "} %s BLITC_ALIGNED(4) = {", name);
    print_code_fields(writer, code, pointers, false);
    c_line(writer, "};");
    arrfree(pointers);
}

static uint32_t offset_of(const AsmModule *module, const char *label) {
    FOR_EACH (symbol, module->symbols) {
        if (strcmp(symbol->name, label) == 0) {
            return symbol->value;
        }
    }
    FAULT("the code of a routine lacks the label '%s'", label);
}

bool c_print_machine_code(CWriter *writer, const CFunction *functions, size_t count) {
    const AmigaRoutine *routine = functions[0].routine;
    const char *array = amiga_own_symbol(
        writer->module, arena_format(writer->arena, "%s_code", routine->source->name));
    const AsmModule *module = amiga_assemble_routine(writer->module, routine);
    if (!module) {
        return false;
    }
    REQUIRE(arrlen(module->sections) == 1);
    print_array(writer, module->sections, array);
    for (size_t i = 0; i < count; i++) {
        c_print_register_call(writer, &functions[i],
                              &(CEntry){array, offset_of(module, functions[i].symbol)});
    }
    if (c_has_background(routine)) {
        const char *handler = arena_format(writer->arena, "%s" C2P_INTERRUPT, routine->symbol);
        c_line(writer, "const char *const %s = (const char *)&%s + %u;", handler, array,
               offset_of(module, handler));
    }
    return true;
}
