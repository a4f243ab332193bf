// The loop over the lines of files, macros and repeats.
#include "asm/assembly/syntax.h"

// Work is characters read from macros, repeats and files included again, plus a share for each
// line.
enum { WORK_LIMIT = 48 * 1000 * 1000, WORK_OF_LINE = 24 };

bool asm_spend(Assembly *assembly, uint64_t work) {
    assembly->pass.work += work + WORK_OF_LINE;
    if (assembly->pass.work > WORK_LIMIT) {
        asm_refuse(assembly, assembly->statement.mnemonic, "characters from macros and repeats",
                   WORK_LIMIT);
    }
    return !assembly->is_abandoned;
}

Frame *asm_push_frame(Assembly *assembly, Block block, const char *trail_text) {
    const Span mnemonic = assembly->statement.mnemonic;
    if (arrlen(assembly->frames) > NESTING_LIMIT) {
        asm_refuse(assembly, mnemonic, "nested macros, repeats and includes", NESTING_LIMIT);
        return NULL;
    }
    Frame frame = {block, block.start, .condition_depth = arrlenu(assembly->conditions),
                   .trail_text = trail_text, .caller = asm_position_in_line(assembly, mnemonic)};
    if (arrlen(assembly->frames) > 0) {
        frame.is_expansion = arrlast(assembly->frames).is_expansion;
        frame.repeat_frame = arrlast(assembly->frames).repeat_frame;
    }
    arrput(assembly->frames, frame);
    return &arrlast(assembly->frames);
}

void asm_pop_frame(Assembly *assembly) {
    Frame frame = arrpop(assembly->frames);
    if (frame.is_macro) {
        arrfree(frame.call->characters);
        free(frame.call);
    }
    if (frame.is_macro || frame.is_repeat) {
        asm_publish_counters(assembly);
    }
}

static void load_line(Assembly *assembly, Frame *frame) {
    const char *text = frame->block.source->text + frame->cursor;
    const uint32_t room = frame->block.end - frame->cursor;
    const char *end = memchr(text, '\n', room);
    const uint32_t length = end ? (uint32_t)(end - text) : room;
    assembly->statement = (Statement){text,
                                      length,
                                      {frame->block.source, NULL, frame->cursor, length},
                                      .exact_length = length,
                                      .is_expanded = frame->is_macro || frame->is_repeat};
    frame->cursor += length + (end != NULL);
    if (length > LINE_LIMIT) {
        asm_refuse(assembly, (Span){0}, "characters in a line", LINE_LIMIT);
    }
    if (frame->is_expansion) {
        asm_spend(assembly, length);
    } else {
        assembly->pass.file_work += length + WORK_OF_LINE;
    }
}

bool asm_take_block(Assembly *assembly, const char *opener, const char *closer, Block *block) {
    Frame *frame = &arrlast(assembly->frames);
    const Statement opening = assembly->statement;
    uint32_t depth = 1;
    *block = (Block){frame->block.source, frame->cursor, frame->cursor};
    while (depth > 0 && frame->cursor < frame->block.end && !assembly->is_abandoned) {
        block->end = frame->cursor;
        load_line(assembly, frame);
        asm_scan_fields(assembly, 0);
        const Statement *statement = &assembly->statement;
        const Span word =
            span_is_empty(statement->mnemonic) ? statement->label : statement->mnemonic;
        depth += opener && asm_span_is(assembly, statement->mnemonic, opener);
        if (asm_span_is(assembly, word, closer)) {
            depth--;
            // A label on the closing line belongs to the block.
            block->end += depth == 0 && statement->label.end <= word.start
                              ? statement->label.end + (statement->label.start > 0)
                              : 0;
        }
    }
    assembly->statement = opening;
    if (depth > 0) {
        asm_error(assembly, opening.mnemonic, "this has no '%s'", closer);
    }
    return depth == 0;
}

static void run_directive(Assembly *assembly, const Directive *directive) {
    const Statement *statement = &assembly->statement;
    if (!(directive->flags & DIRECTIVE_NAMES_LABEL) && asm_is_active(assembly)) {
        asm_define_label(assembly);
    }
    if (!(directive->flags & DIRECTIVE_SIZED) && !span_is_empty(statement->suffix)) {
        asm_error(assembly, statement->suffix, "'%s' takes no size", directive->name);
    }
    directive->run(assembly, directive->variant);
}

static void check_lone_label(Assembly *assembly) {
    static const char *const WORDS[] = {"rts", "rte", "nop", "even"};
    const Statement *statement = &assembly->statement;
    const Span label = statement->label;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (asm_span_is(assembly, label, WORDS[i]) &&
            (label.end == statement->length || statement->text[label.end] != ':') &&
            asm_warn(assembly, label, "first-column", "in the first column, '%s' is only a label",
                     WORDS[i])) {
            diagnostics_cure(assembly->diagnostics, "indent it, or end the label with ':'");
        }
    }
}

void asm_run_operation(Assembly *assembly) {
    const Span name = assembly->statement.mnemonic;
    const Mnemonic *mnemonic = asm_find_mnemonic(assembly, name);
    const Directive *directive = mnemonic ? mnemonic->directive : NULL;
    if (!asm_is_active(assembly)) {
        if (directive && (directive->flags & DIRECTIVE_CONDITION)) {
            directive->run(assembly, directive->variant);
        }
        return;
    }
    const Macro *macro = asm_find_macro(assembly, name);
    if (macro) {
        asm_define_label(assembly);
        asm_call_macro(assembly, macro);
    } else if (directive) {
        run_directive(assembly, directive);
    } else if (mnemonic) {
        asm_encode_instruction(assembly, mnemonic);
    } else {
        asm_define_label(assembly);
        if (span_is_empty(name)) {
            check_lone_label(assembly);
        } else {
            asm_report_unknown_mnemonic(assembly);
        }
    }
}

static void record_line(Assembly *assembly, int32_t old_section, uint32_t start) {
    const int32_t index = assembly->pass.section;
    Section *section = index < 0 ? NULL : &assembly->sections[index];
    if (section && index != old_section) {
        start = old_section < 0 ? 0 : section->header.size;
    }
    if (assembly->statement.is_instruction) {
        start += start & 1;
    }
    if (assembly->options->maps_lines && section && section->header.size > start) {
        const Statement *statement = &assembly->statement;
        const AsmLine line = {start, section->header.size - start, statement->is_instruction,
                              statement->mapped_position, statement->fault};
        arrput(section->lines, line);
    }
    if (assembly->options->listing && !assembly->pass.hides_listing) {
        asm_list_statement(assembly, section, start);
    }
}

static void run_line(Assembly *assembly, Frame *frame) {
    Statement *statement = &assembly->statement;
    const int32_t section = assembly->pass.section;
    const uint32_t start = section < 0 ? 0 : assembly->sections[section].header.size;
    load_line(assembly, frame);
    if (frame->call && !assembly->is_abandoned) {
        asm_substitute(assembly, frame->call);
    }
    if (assembly->is_abandoned) {
        return;
    }
    if (asm_scan_fields(assembly, 0)) {
        if (assembly->options->maps_lines) {
            statement->mapped_position =
                asm_position(assembly, (Span){statement->mnemonic.start, statement->length});
        }
        asm_run_operation(assembly);
    } else if (asm_is_active(assembly)) {
        asm_error(assembly, (Span){statement->operands, statement->operands + 1},
                  "a label, an instruction or a comment is needed here");
    }
    if (statement->fault) {
        asm_reserve(assembly, 2); // so that even a line that made nothing has an address
    }
    record_line(assembly, section, start);
}

static void close_conditions(Assembly *assembly, size_t depth) {
    while (arrlenu(assembly->conditions) > depth) {
        const OpenCondition condition = arrpop(assembly->conditions);
        if (!assembly->is_abandoned && assembly->pass.report_count++ < REPORT_LIMIT) {
            diagnostics_error(assembly->diagnostics, condition.position, "this has no 'endc'");
        }
    }
}

static void finish_frame(Assembly *assembly, Frame *frame) {
    const bool is_empty = frame->block.start == frame->block.end;
    if (frame->is_repeat && !is_empty && !assembly->is_abandoned &&
        ++frame->repeat_number < frame->repeats) {
        frame->cursor = frame->block.start;
        asm_publish_counters(assembly);
    } else {
        asm_pop_frame(assembly);
    }
}

void asm_read_source(Assembly *assembly) {
    assembly->statement = (Statement){.text = "", .position = {.source = assembly->source}};
    asm_push_frame(assembly, (Block){assembly->source, 0, assembly->source->length}, NULL);
    while (arrlen(assembly->frames) > 0) {
        Frame *frame = &arrlast(assembly->frames);
        if (frame->cursor < frame->block.end && !assembly->is_abandoned) {
            run_line(assembly, frame);
        } else {
            finish_frame(assembly, frame);
        }
    }
    close_conditions(assembly, 0);
}
