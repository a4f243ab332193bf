// C functions that call 68k code with its arguments in registers, for gcc and for vbcc.
#include "codegen/emit/c_writer.h"

enum { REGISTER_A5 = 13 };

static const char *const *names_by_register(const CWriter *writer, const CArgument *arguments) {
    const char **names = ARENA_ARRAY(writer->arena, const char *, arrlenu(arguments));
    FOR_EACH (argument, arguments) {
        names[argument - arguments] = arena_format(
            writer->arena, "BLITC_in_%s", c_register_name(writer->arena, argument->number));
    }
    return names;
}

// gcc may keep its frame pointer in a5 or a6, so those two are saved by hand.
static void print_gcc_body(CWriter *writer, const CFunction *function, const CEntry *entry) {
    const CArgument *arguments = c_arguments(writer, function);
    const char *const *names = names_by_register(writer, arguments);
    uint32_t passed = 0;
    Text outputs = {0};
    Text clobbers = {0};
    FOR_EACH (argument, arguments) {
        const char *name = c_register_name(writer->arena, argument->number);
        c_line(writer, "    register %sBLITC_%s __asm__(\"%s\") = %s;", argument->type, name, name,
               names[argument - arguments]);
        text_format(&outputs, "%s\"+%c\"(BLITC_%s)", passed ? ", " : "", name[0], name);
        passed |= 1U << argument->number;
    }
    if (function->has_result && !(passed & 1)) {
        c_line(writer, "    register short BLITC_d0 __asm__(\"d0\");");
        text_format(&outputs, "%s\"=d\"(BLITC_d0)", passed ? ", " : "");
        passed |= 1;
    }
    for (uint32_t number = 0; number < REGISTER_A5; number++) {
        if (((function->routine->clobbers | M68K_SCRATCH_REGISTERS) & ~passed) >> number & 1) {
            text_format(&clobbers, "\"%s\", ", c_register_name(writer->arena, number));
        }
    }
    const char *saved = function->routine->clobbers >> REGISTER_A5 & 1 ? "%%a5-%%a6" : "%%a6";
    const char *move = strchr(saved, '-') ? "movem.l" : "move.l";
    c_line(writer,
           "    __asm__ __volatile__(\"%s %s,-(%%%%sp)\\n\\tlea 0xdff000,%%%%a6\\n\\tjsr "
           "%s\\n\\t%s (%%%%sp)+,%s\"",
           move, saved, entry ? "%c[code]" : function->symbol, move, saved);
    c_line(writer, "        : %s : %s : %s\"cc\", \"memory\");",
           text_finish(&outputs, writer->arena),
           entry ? arena_format(writer->arena, "[code] \"i\"((const char *)&%s + %u)", entry->array,
                                entry->offset)
                 : "",
           text_finish(&clobbers, writer->arena));
    if (function->has_result) {
        c_line(writer, "    return BLITC_d0;");
    }
}

// vbcc puts the text in place of each call, and expects d0, d1, a0 and a1 alone to change.
static void print_vbcc_inline(CWriter *writer, const CFunction *function, const char *target) {
    const uint16_t saved = function->routine->clobbers & (uint16_t)~M68K_SCRATCH_REGISTERS;
    const char *list =
        arena_format(writer->arena, "%s%sa6", saved ? m68k_register_list(writer->arena, saved) : "",
                     saved ? "/" : "");
    c_line(writer,
           "%s =\n    "
           "\"\\tmovem.l\\t%s,-(sp)\\n\\tlea\\t$dff000,a6\\n\\tjsr\\t%s\\n\\tmovem.l\\t(sp)+,%s\";",
           c_signature(writer, function, names_by_register(writer, c_arguments(writer, function)),
                       true),
           list, target, list);
}

static void print_vbcc_wrapper(CWriter *writer, const CFunction *function, const CEntry *entry,
                               const char *head) {
    const CArgument *arguments = c_arguments(writer, function);
    const char *const *names = names_by_register(writer, arguments);
    CFunction inner = *function;
    Text passed = {0};
    inner.symbol = arena_format(writer->arena, "BLITC_call_%s", function->symbol);
    print_vbcc_inline(writer, &inner,
                      arena_format(writer->arena, "_%s+%u", entry->array, entry->offset));
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        text_format(&passed, i ? ", %s" : "%s", names[i]);
    }
    c_line(writer, "%s {\n    %s(%s);\n}", head, inner.symbol, text_finish(&passed, writer->arena));
}

void c_print_register_call(CWriter *writer, const CFunction *function, const CEntry *entry) {
    const char *const *names = names_by_register(writer, c_arguments(writer, function));
    const char *head = arena_format(writer->arena, "%s%s", function->is_exported ? "" : "static ",
                                    c_signature(writer, function, names, false));
    c_line(writer, "#ifdef __VBCC__");
    if (entry) {
        print_vbcc_wrapper(writer, function, entry, head);
        c_line(writer, "#else\n%s {", head);
    } else {
        print_vbcc_inline(writer, function, function->symbol);
        // Under its own name, a copy that is not inlined would call itself.
        c_line(writer,
               "#else\nstatic __inline__ %s __asm__(\"BLITC_call_%s\");\nstatic __inline__ %s {",
               c_signature(writer, function, NULL, false), function->symbol, head);
    }
    print_gcc_body(writer, function, entry);
    c_line(writer, "}\n#endif");
}
