// The verifier of lists bites: each instruction of an assembled list is damaged in turn.
#include "base/array.h"
#include "codegen/amiga/product.h"
#include "codegen/copper/hardware.h"
#include "codegen/pipeline.h"
#include "codegen/verify/copper/verify.h"
#include "tests/support/test.h"

static uint8_t *list_bytes(const AmigaProduct *product) {
    const AsmModule *module = product->assembly.linked;
    FOR_EACH (symbol, module->symbols) {
        if (strcmp(symbol->name, "view") == 0) {
            return (uint8_t *)module->sections[symbol->section].bytes + symbol->value;
        }
    }
    return NULL;
}

static bool passes(Build *build) {
    const DiagnosticsMark mark = diagnostics_mark(build->diagnostics);
    Text summary = {0};
    const bool is_right = copper_verify(build, &summary);
    text_discard(&summary);
    diagnostics_rewind(build->diagnostics, mark);
    return is_right;
}

// Zero where no change to the instruction alone is sure to change the result.
static uint32_t damage_for(const CopperInstruction *instruction, bool is_register_changed) {
    const uint32_t offset = instruction->words[0];
    const bool is_unused = offset == REG_FMODE || offset == REG_BPLCON2 || offset == REG_BPLCON3 ||
                           offset == REG_BPLCON4 || offset == 0x0001 || offset == 0xffff ||
                           (offset >= REG_SPR0PT + 4 && offset < REG_SPR0POS);
    if (is_unused) {
        return 0;
    }
    if (!copper_is_move(instruction->words)) {
        // A blit has no deadline, so its wait only comes too early.
        return is_register_changed ? 0x02000000 : offset == 0x0a07 ? 0 : 0x00400000;
    }
    if (is_register_changed) {
        return instruction->words[1] || instruction->address || offset == REG_BLTCON1 ? 0 : 0x0040;
    }
    return instruction->address    ? (instruction->is_high ? 0 : (offset ^ REG_NOOP) << 16)
           : offset == REG_BPLCON0 ? 0x1000
           : offset == REG_DIWSTOP ? 0x0040
           : offset == REG_DMACON  ? 0x0020
           : offset == REG_BLTCON1 ? 0x0002
                                   : 0x0010;
}

static void test_each_damaged_instruction_is_caught(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const BuildOptions options = {.path = "tests/copper/victim.blit"};
    Build build = {arena, diagnostics, files_create(arena, diagnostics), .options = &options};
    assert_true(pipeline_compile(&build));
    assert_true(passes(&build));
    const AmigaProduct *product = build.product;
    const CopperInstruction *instructions = product->lists->lists->copies[0];
    size_t tried = 0;
    size_t missed = 0;
    for (size_t i = 0; i < 2 * arrlenu(instructions); i++) {
        uint8_t *bytes = list_bytes(product) + 4 * (i / 2);
        const uint32_t original = bytes_read_big(bytes, 4);
        const uint32_t damage = damage_for(&instructions[i / 2], i % 2);
        bytes_write_big(bytes, 4, original ^ damage);
        if (damage && passes(&build)) {
            print_error("missed: %s as $%08x\n", instructions[i / 2].comment, original ^ damage);
            missed++;
        }
        tried += damage != 0;
        bytes_write_big(bytes, 4, original);
    }
    arena_destroy(arena);
    assert_int_equal(missed, 0);
    assert_true(tried > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_damaged_instruction_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
