// Software pipelining. From the 68020 on the CPU works on while one chip write is pending, but the
// next access of any kind waits for it. So writes are spread out and kept clear of reads, and the
// last targets of a group are carried into the next turn, to be written while it has none yet.
#include "codegen/c2p/code.h"

typedef struct Placer {
    C2pPass *pass;
    uint32_t next;        // counts writes: first the carried ones, and then the rest
    uint32_t since_write; // in ticks
} Placer;

static uint32_t carried_count(const C2pPass *pass) {
    return pass->output_count - pass->first_carried;
}

// NULL when all are written.
static const C2pOutput *next_output(const Placer *placer, bool *is_carried) {
    const C2pPass *pass = placer->pass;
    const uint32_t turn = placer->next / pass->frame->copies;
    *is_carried = turn < carried_count(pass);
    return turn == pass->output_count
               ? NULL
               : &pass->outputs[(turn + pass->first_carried) % pass->output_count];
}

static void write_next(Placer *placer, const C2pOutput *output, bool is_carried) {
    const C2pFrame *frame = placer->pass->frame;
    const uint32_t offset = output->target->offset + placer->next++ % frame->copies * frame->stride;
    c2p_append(
        &placer->pass->scheduled,
        (C2pInstruction){C2P_MOVE, true, is_carried, (uint8_t)output->target->plane,
                         c2p_operand(C2P_WEB, 0, is_carried ? output->incoming : output->web),
                         c2p_operand(C2P_PLANE, is_carried, offset)});
    placer->since_write = 0;
}

// A carried word must be written before its register takes that of the next group.
static bool is_overdue(const Placer *placer, const C2pOutput *output, uint32_t at) {
    for (; output < placer->pass->outputs + placer->pass->output_count; output++) {
        if (output->start <= at) {
            return true;
        }
    }
    return false;
}

static void write_what_is_due(Placer *placer, uint32_t at, uint32_t until_read) {
    const C2pChoices *choices = placer->pass->choices;
    bool is_carried = false;
    for (const C2pOutput *output; (output = next_output(placer, &is_carried));) {
        const bool is_good_time = placer->since_write >= choices->spacing * (uint32_t)C2P_TICKS &&
                                  until_read >= choices->clearance * (uint32_t)C2P_TICKS;
        const bool is_due = is_carried ? is_good_time || is_overdue(placer, output, at)
                                       : is_good_time && output->ready <= at;
        if (!is_due && at < placer->pass->lowered.count) {
            return;
        }
        write_next(placer, output, is_carried);
    }
}

static void find_starts(C2pPass *pass) {
    for (C2pOutput *output = pass->outputs + pass->first_carried;
         output < pass->outputs + pass->output_count; output++) {
        output->incoming = pass->web_count++;
        const C2pInstruction *first = pass->lowered.instructions;
        while (first->target.kind != C2P_WEB || first->target.number != output->web) {
            first++;
        }
        output->start = (uint32_t)(first - pass->lowered.instructions);
    }
}

void c2p_place_stores(C2pPass *pass) {
    const CpuModel *cpu = pass->frame->profile->cpu_model;
    const C2pCode *code = &pass->lowered;
    uint16_t times[C2P_CODE_LIMIT];
    uint32_t until_read[C2P_CODE_LIMIT + 1];
    until_read[code->count] = c2p_operation_time(cpu, C2P_MOVE, 0) * 4; // the loop's own
    for (uint32_t i = code->count; i-- > 0;) {
        const C2pInstruction *instruction = &code->instructions[i];
        times[i] = (uint16_t)c2p_instruction_time(cpu, instruction);
        const bool uses_bus =
            c2p_is_memory(instruction->source) || c2p_is_memory(instruction->target);
        until_read[i] = uses_bus ? 0 : until_read[i + 1] + times[i];
    }
    find_starts(pass);
    Placer placer = {pass, .since_write = UINT16_MAX};
    pass->scheduled.count = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        write_what_is_due(&placer, i, until_read[i]);
        c2p_append(&pass->scheduled, code->instructions[i]);
        placer.since_write += times[i];
    }
    write_what_is_due(&placer, code->count, 0);
}
