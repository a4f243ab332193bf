// Runs a c2p's assembled bytes on a source in which every bit is a variable of its own. Each bit of
// the planes must then be the one variable that the declaration names, and nothing else may change.
#include "codegen/verify/c2p/proof.h"
#include "base/array.h"
#include "codegen/c2p/c2p.h"
#include "codegen/verify/c2p/symbolic.h"

// Far from one another and from the program, so that a stray access hits nothing.
enum {
    CHUNKY_ADDRESS = 0x10000000,
    PLANES_ADDRESS = 0x20000000,
    STACK_ADDRESS = 0x30000000,
    STACK_SIZE = 1024,
    RETURN_ADDRESS = 0x00f00000,
};

enum { FIRST_SOURCE_ATOM = ATOM_FIRST_VARIABLE + 16 * 32, A0 = 8, A1 = 9, A6 = 14, SP = 15 };

typedef struct Proof {
    Arena *arena;
    const IrConversion *conversion;
    Symbolic machine;
    const SymbolicRegion *planes;
} Proof;

static Proof *start_proof(const AmigaImage *image, const IrConversion *conversion, uint32_t chunky,
                          uint32_t planes) {
    Arena *arena = arena_create();
    Proof *proof = ARENA_NEW(arena, Proof);
    Symbolic *machine = &proof->machine;
    proof->arena = arena;
    proof->conversion = conversion;
    machine->has_big_blits = image->product->profile->chipset != CHIPSET_OCS;
    SymbolicRegion *source =
        symbolic_add_region(machine, arena, chunky, conversion->source_size, ATOM_ZERO);
    source->is_writable = false;
    for (uint32_t y = 0; y < conversion->height; y++) {
        for (uint32_t at = 0; at < conversion->width * conversion->pixel_bits; at++) {
            const uint32_t bit = 8 * y * conversion->source_stride + at;
            const bool is_zero = conversion->zero_bits >> (~at & (conversion->pixel_bits - 1)) & 1;
            source->atoms[bit] = is_zero ? ATOM_ZERO : FIRST_SOURCE_ATOM + bit;
        }
        for (uint32_t at = conversion->width * conversion->pixel_bits;
             at < 8 * conversion->source_stride && y + 1 < conversion->height; at++) {
            source->atoms[8 * y * conversion->source_stride + at] = ATOM_UNKNOWN;
        }
    }
    SymbolicRegion *destination =
        symbolic_add_region(machine, arena, planes, conversion->destination_size, ATOM_UNTOUCHED);
    destination->is_readable = false;
    proof->planes = destination;
    return proof;
}

static void add_scratch(Proof *proof, const AmigaImage *image, const PlanData *data) {
    uint32_t address = 0;
    if (amiga_data_address(image, data, &address)) {
        symbolic_add_region(&proof->machine, proof->arena, address, amiga_data_size(data),
                            ATOM_UNKNOWN);
    }
}

// Marks each right bit as untouched, so that what is left was written by mistake.
static void check_plane(Proof *proof, uint32_t plane) {
    const IrConversion *conversion = proof->conversion;
    for (uint32_t y = 0; y < conversion->height * conversion->down; y++) {
        for (uint32_t x = 0; x < conversion->width * conversion->across; x++) {
            const int64_t source = ir_conversion_source_bit(conversion, x, y, plane);
            Atom *atom =
                &proof->planes->atoms[ir_conversion_destination_bit(conversion, x, y, plane)];
            if (*atom != (source == IR_BIT_ZERO ? ATOM_ZERO : FIRST_SOURCE_ATOM + source)) {
                symbolic_fail(&proof->machine, "pixel (%u, %u) of plane %u is %s", x, y, plane,
                              *atom == ATOM_UNTOUCHED ? "not written" : "not the source's bit");
                return;
            }
            *atom = ATOM_UNTOUCHED;
        }
    }
}

static bool finish_proof(Build *build, Proof *proof, Position position) {
    const IrConversion *conversion = proof->conversion;
    for (uint32_t plane = 0; plane < conversion->depth; plane++) {
        if (conversion->written_planes >> plane & 1) {
            check_plane(proof, plane);
        }
    }
    for (size_t bit = 0;
         bit < 8 * (size_t)conversion->destination_size && !proof->machine.failure[0]; bit++) {
        if (proof->planes->atoms[bit] != ATOM_UNTOUCHED) {
            symbolic_fail(&proof->machine, "it writes byte %zu of the planes, which is not its own",
                          bit / 8);
        }
    }
    const bool is_proved = !proof->machine.failure[0];
    if (!is_proved) {
        diagnostics_error(build->diagnostics, position, "the proof of '%s' failed: %s",
                          conversion->routine->name, proof->machine.failure);
    }
    arena_destroy(proof->arena);
    return is_proved;
}

static void set_up_call(Proof *proof, const AmigaImage *image, uint32_t entry) {
    Symbolic *machine = &proof->machine;
    symbolic_add_region(machine, proof->arena, STACK_ADDRESS, STACK_SIZE, ATOM_UNKNOWN);
    FOR_EACH (segment, image->image->segments) {
        if (entry - segment->address < segment->bytes.size) {
            machine->regions[machine->region_count++] =
                (SymbolicRegion){segment->address, (uint32_t)segment->bytes.size, true,
                                 .bytes = segment->bytes.data};
        }
    }
    for (uint32_t i = 0; i < 16 * 32; i++) {
        machine->registers[i / 32].bits[i % 32] = ATOM_FIRST_VARIABLE + i;
    }
    if (!ir_word_is(proof->conversion->routine->options, "using", "cpu")) {
        machine->registers[A6] = symbolic_constant(SYMBOLIC_CHIPS);
    }
    machine->registers[A0] = symbolic_constant(CHUNKY_ADDRESS);
    machine->registers[A1] = symbolic_constant(PLANES_ADDRESS);
    machine->registers[SP] = symbolic_constant(STACK_ADDRESS + STACK_SIZE - 4);
    const SymbolicWord back = symbolic_constant(RETURN_ADDRESS);
    symbolic_write(machine, STACK_ADDRESS + STACK_SIZE - 4, 4, &back);
    machine->pc = entry;
}

bool proof_of_routine(Build *build, const AmigaImage *image, const AmigaRoutine *routine) {
    const IrConversion *conversion = routine->c2p->conversion;
    Proof *proof = start_proof(image, conversion, CHUNKY_ADDRESS, PLANES_ADDRESS);
    Symbolic *machine = &proof->machine;
    FOR_EACH (data, routine->c2p->scratch) {
        add_scratch(proof, image, *data);
    }
    set_up_call(proof, image, amiga_symbol_address(image, routine->symbol));
    SymbolicWord kept[16];
    memcpy(kept, machine->registers, sizeof kept);
    kept[SP] = symbolic_constant(STACK_ADDRESS + STACK_SIZE);
    symbolic_run(machine, RETURN_ADDRESS,
                 10000 + UINT64_C(100) * conversion->width * conversion->height);
    for (uint32_t i = 0; i < 16; i++) {
        if (!(routine->clobbers >> i & 1) &&
            memcmp(&kept[i], &machine->registers[i], sizeof *kept) != 0) {
            symbolic_fail(machine, "it changes %c%u", i < A0 ? 'd' : 'a', i % 8);
        }
    }
    return finish_proof(build, proof, routine->source->position);
}

// Other statements' writes count too, since the list leaves out those that would change nothing.
bool proof_of_chain(Build *build, const AmigaImage *image, const CopperInstruction *list,
                    const uint8_t *words, const IrStatement *statement) {
    const IrCall *call = statement->call;
    const IrConversion *conversion = ir_conversion_of_call(build->arena, build->diagnostics, call);
    Proof *proof = start_proof(image, conversion,
                               amiga_buffer_address(image, ir_value(call, "chunky")->buffer),
                               amiga_buffer_address(image, ir_value(call, "planes")->buffer));
    const PlanData *scratch = NULL;
    FOR_EACH (instruction, list) {
        const PlanData *data = instruction->address ? instruction->address->data : NULL;
        scratch = instruction->statement == statement && data && !data->buffer ? data : scratch;
    }
    if (scratch) {
        add_scratch(proof, image, scratch);
    }
    for (ptrdiff_t i = 0; i < arrlen(list); i++, words += COPPER_INSTRUCTION_SIZE) {
        const uint32_t offset = bytes_read_big(words, 2);
        if (!(offset & 1)) {
            (list[i].statement == statement ? symbolic_write_chip_register
                                            : symbolic_set_chip_register)(
                &proof->machine, offset, (uint16_t)bytes_read_big(words + 2, 2));
        }
    }
    return finish_proof(build, proof, statement->position);
}
