#include "codegen/verify/amiga/device.h"

#include "base/array.h"
#include "base/random.h"
#include "codegen/copper/hardware.h"
#include "codegen/verify/model/state.h"
#include "runtime/sim/amiga/offsets.h"

enum {
    LEVEL_3_VECTOR = 0x6c,
    STACK_BOTTOM = 0x420,
    SPARE_MARGIN = 64, // of noise that nothing may write, around a parameter's spare memory
    DMA_FOR_BLITS = 0x8240,
    A6 = 6,
    A7 = 7,
};

// The user's own code may set the colours. Only devices that no thread shares draw pictures.
static void warn_of_color(Diagnostics *diagnostics, Position position, const AmigaHazard *hazard) {
    if (!diagnostics_is_allowed(diagnostics, position, hazard->name)) {
        diagnostics_named(diagnostics, position, hazard->name,
                          "%s, first on line %u; it is drawn black", hazard->text,
                          hazard->origin.beam.line);
        diagnostics_cure(diagnostics, "give display() a palette, or set the colour's register");
    }
}

static bool allows(void *context, const AmigaHazard *hazard) {
    AmigaDevice *device = context;
    const Position position = amiga_position_at(device->image, hazard->origin.address);
    if (hazard->kind == AMIGA_HAZARD_UNDEFINED_COLOR) {
        warn_of_color(device->build->diagnostics, position, hazard);
        return true;
    }
    return diagnostics_is_allowed(device->build->diagnostics, position, hazard->name) ||
           (device->observer.allows && device->observer.allows(device->observer.context, hazard));
}

// Generated code writes registers of its own accord too, so the program's words need only turn up
// among the CPU's, in their order.
static void wrote(void *context, const AmigaWrite *write) {
    AmigaDevice *device = context;
    if (device->unsent_count > 0 && write->origin.actor == AMIGA_BY_CPU &&
        device->unsent->offset == write->offset && device->unsent->value == write->value) {
        device->unsent++;
        device->unsent_count--;
    }
    if (device->observer.wrote) {
        device->observer.wrote(device->observer.context, write);
    }
}

static void copper_stepped(void *context, const AmigaCopperStep *step) {
    const AmigaObserver *observer = &((AmigaDevice *)context)->observer;
    if (observer->copper_stepped) {
        observer->copper_stepped(observer->context, step);
    }
}

static void blitted(void *context, const AmigaBlit *blit) {
    const AmigaObserver *observer = &((AmigaDevice *)context)->observer;
    if (observer->blitted) {
        observer->blitted(observer->context, blit);
    }
}

static void frame_ended(void *context, uint32_t frame) {
    const AmigaObserver *observer = &((AmigaDevice *)context)->observer;
    if (observer->frame_ended) {
        observer->frame_ended(observer->context, frame);
    }
}

bool amiga_device_fail(AmigaDevice *device, AmigaStop stop) {
    DeviceFault *fault = &device->device.fault;
    const AmigaHazard *hazard = amiga_fault(device->amiga);
    if (stop == AMIGA_STOP_FAULT && hazard) {
        *fault = (DeviceFault){amiga_position_at(device->image, hazard->origin.address),
                               hazard->name, ""};
        snprintf(fault->message, sizeof fault->message, "%s, at line %u, colour clock %u",
                 hazard->text, hazard->origin.beam.line, hazard->origin.beam.slot);
    } else {
        *fault = (DeviceFault){amiga_position_at(device->image, amiga_cpu_pc(device->amiga)), NULL,
                               "this is still running when its time is up; does it never return?"};
    }
    return false;
}

static bool check_preserved(AmigaDevice *device, const AmigaCpuRegisters *before,
                            const AmigaCpuRegisters *after, uint16_t clobbers) {
    for (uint32_t i = 0; i < 16; i++) {
        const bool is_changed =
            i < 8 ? before->d[i] != after->d[i] : before->a[i - 8] != after->a[i - 8];
        if (is_changed && !(clobbers >> i & 1)) {
            device->device.fault = (DeviceFault){0};
            snprintf(device->device.fault.message, sizeof device->device.fault.message,
                     "%c%u is changed, which the calling convention forbids", i < 8 ? 'd' : 'a',
                     i % 8);
            return false;
        }
    }
    return true;
}

static bool call_only(AmigaDevice *device, uint32_t address, AmigaCpuRegisters *registers,
                      uint16_t clobbers, int64_t *cycles) {
    // Any demo is given up: its stack and registers are about to be replaced.
    device->is_started &= !device->build->program->demo;
    registers->a[A6] = CHIP_REGISTER_BASE;
    registers->a[A7] = AMIGA_DEVICE_STACK_TOP;
    const AmigaCpuRegisters before = *registers;
    const AmigaRun run =
        amiga_call(device->amiga, address, registers, amiga_device_time_limit(device));
    *cycles = (int64_t)run.cpu_cycles;
    return run.stop == AMIGA_STOP_RETURNED ? check_preserved(device, &before, registers, clobbers)
                                           : amiga_device_fail(device, run.stop);
}

bool amiga_device_call_address(AmigaDevice *device, uint32_t address, AmigaCpuRegisters *registers,
                               uint16_t clobbers, int64_t *cycles) {
    if (!call_only(device, address, registers, clobbers, cycles)) {
        return false;
    }
    const AmigaRun run = amiga_run(
        device->amiga, (AmigaUntil){amiga_device_time_limit(device), .blitter_idle = true});
    return run.stop == AMIGA_STOP_BLITTER_IDLE || amiga_device_fail(device, run.stop);
}

static uint8_t *memory(Device *base, const IrBuffer *buffer) {
    AmigaDevice *device = amiga_device_of(base);
    const uint32_t address = device->addresses[buffer->index];
    return address ? amiga_memory(device->amiga, address, buffer->size * buffer->copies) : NULL;
}

static uint32_t address_of(Device *base, const IrBuffer *buffer) {
    return amiga_device_of(base)->addresses[buffer->index];
}

static uint8_t *pointer_variable(AmigaDevice *device, const PlanData *data) {
    uint32_t address = 0;
    return amiga_data_address(device->image, data, &address)
               ? amiga_memory(device->amiga, address, 4)
               : NULL;
}

static uint32_t hidden(Device *base, const IrBuffer *buffer) {
    AmigaDevice *device = amiga_device_of(base);
    const uint32_t pointer = bytes_read_big(
        pointer_variable(device, plan_hidden_pointer(device->product->planner, buffer)), 4);
    const uint32_t offset = pointer - device->addresses[buffer->index];
    // A pointer that is at no copy matches no copy in the model either.
    return offset % buffer->size == 0 && offset / buffer->size < buffer->copies
               ? offset / buffer->size
               : buffer->copies;
}

static void set_hidden(Device *base, const IrBuffer *buffer, uint32_t copy) {
    AmigaDevice *device = amiga_device_of(base);
    const uint32_t start = device->addresses[buffer->index];
    uint8_t *shown = pointer_variable(device, plan_shown_pointer(device->product->planner, buffer));
    bytes_write_big(pointer_variable(device, plan_hidden_pointer(device->product->planner, buffer)),
                    4, start + copy * buffer->size);
    if (shown) {
        bytes_write_big(shown, 4,
                        start + (copy + buffer->copies - 1) % buffer->copies * buffer->size);
    }
}

static AmigaCpuRegisters noisy_registers(Random *random) {
    AmigaCpuRegisters registers;
    for (size_t i = 0; i < 8; i++) {
        const uint64_t noise = random_next(random);
        registers.d[i] = (uint32_t)noise;
        registers.a[i] = (uint32_t)(noise >> 32);
    }
    return registers;
}

static bool initialize(Device *base) {
    AmigaDevice *device = amiga_device_of(base);
    const AmigaRoutine *init = &device->product->init;
    AmigaCpuRegisters registers = noisy_registers(&(Random){0});
    int64_t cycles = 0;
    const bool is_well =
        amiga_device_call_address(device, amiga_symbol_address(device->image, init->symbol),
                                  &registers, init->clobbers, &cycles);
    device->copcon = amiga_peek(device->amiga, COPCON);
    return is_well;
}

static void pass_arguments(AmigaDevice *device, const DeviceCall *call,
                           AmigaCpuRegisters *registers) {
    const size_t count =
        call->routine->kind == IR_ROUTINE_C2P ? 2 : arrlenu(call->routine->parameters);
    for (size_t i = 0, data = 0, address = 0; i < count; i++) {
        const IrBuffer *buffer = call->arguments[i].buffer;
        if (buffer) {
            const uint32_t copy = buffer->copies > 1 ? hidden(&device->device, buffer) : 0;
            registers->a[address++ % 8] = device->addresses[buffer->index] + copy * buffer->size;
        } else {
            uint32_t *word = &registers->d[data++ % 8];
            *word = (*word & 0xffff0000) | (uint16_t)call->arguments[i].number;
        }
    }
}

// A routine may assume nothing of the blitter: not its registers, not that it is idle, and not
// that it keeps up with the CPU.
static void make_start_hostile(AmigaDevice *device, Random *random) {
    enum { SHORT_BLIT = 200, LONG_BLIT = 3000 };
    const int32_t choice = random_between(random, 0, 63);
    amiga_reset(device->amiga);
    amiga_poke(device->amiga, COPCON, device->copcon);
    amiga_poke(device->amiga, DMACON,
               (uint16_t)(DMA_FOR_BLITS | (choice & 3 ? COPPER_DMA_PRIORITY : 0)));
    if (choice & 0x30 || device->trials_of_routine == 0) {
        amiga_start_foreign_blit(
            device->amiga, choice & 0x0f && device->trials_of_routine ? SHORT_BLIT : LONG_BLIT);
    }
    device->is_started = false;
    device->open_batch = NULL;
}

// Some trials of a batch go through its set-up and start routines, and then through start again.
static const char *choose_entry(AmigaDevice *device, const DeviceCall *call, Random *random) {
    const AmigaRoutine *routine = &device->product->routines[call->routine->index];
    const bool is_batched =
        routine->start_symbol && routine->is_batch_exported && random_between(random, 0, 1);
    device->trials_of_routine =
        device->last_routine == call->routine ? device->trials_of_routine + 1 : 0;
    device->last_routine = call->routine;
    if (is_batched && device->open_batch == call->routine) {
        return routine->start_symbol;
    }
    make_start_hostile(device, random);
    if (!is_batched) {
        return routine->symbol;
    }
    AmigaCpuRegisters registers = noisy_registers(random);
    int64_t cycles = 0;
    device->open_batch = call->routine;
    return call_only(device, amiga_symbol_address(device->image, routine->setup_symbol), &registers,
                     routine->clobbers, &cycles)
               ? routine->start_symbol
               : NULL;
}

static bool check_all_sent(AmigaDevice *device) {
    if (device->unsent_count == 0) {
        return true;
    }
    DeviceFault *fault = &device->device.fault;
    *fault = (DeviceFault){*device->unsent->position, NULL, ""};
    snprintf(fault->message, sizeof fault->message, "$%04x is never written to %s",
             device->unsent->value,
             chip_register_at(device->product->profile->registers, device->unsent->offset)->name);
    device->unsent_count = 0;
    return false;
}

static bool call_routine(Device *base, DeviceCall *call) {
    AmigaDevice *device = amiga_device_of(base);
    const AmigaRoutine *routine = &device->product->routines[call->routine->index];
    Random random = {call->seed};
    AmigaOptions options = device->options;
    options.instant_blits = call->counts_cycles;
    options.lazy_blits =
        call->seed && (device->last_routine != call->routine || random_between(&random, 0, 1));
    amiga_configure(device->amiga, options);
    const char *entry = call->seed ? choose_entry(device, call, &random) : routine->symbol;
    AmigaCpuRegisters registers = noisy_registers(&random);
    pass_arguments(device, call, &registers);
    device->unsent = call->writes;
    device->unsent_count = arrlenu(call->writes);
    const bool is_well =
        entry && amiga_device_call_address(device, amiga_symbol_address(device->image, entry),
                                           &registers, routine->clobbers, &call->cycles);
    call->result = (int16_t)registers.d[0];
    amiga_configure(device->amiga, device->options);
    device->unsent_count = is_well ? device->unsent_count : 0;
    return is_well && check_all_sent(device);
}

static const DeviceOperations OPERATIONS = {
    memory, hidden, set_hidden, initialize, call_routine, amiga_device_run_frames, address_of};

static void load_image(AmigaDevice *device) {
    const AmigaProfile *profile = device->product->profile;
    Random random = {profile->chip_ram_size};
    // What lies beside the program's data can be read by mistake, so it must not be zeros.
    enum { NOISE_BEYOND = 65536 };
    const uint32_t noisy = MINIMUM(profile->chip_ram_size, device->image->chip_end + NOISE_BEYOND);
    random_fill(&random, amiga_memory(device->amiga, 0, noisy), noisy);
    FOR_EACH (segment, device->image->image->segments) {
        if (segment->bytes.size > 0) {
            memcpy(amiga_memory(device->amiga, segment->address, (uint32_t)segment->bytes.size),
                   segment->bytes.data, segment->bytes.size);
        }
    }
    FOR_EACH (data, device->product->planner->data) {
        uint32_t address = 0;
        if ((*data)->is_scratch && amiga_data_address(device->image, *data, &address)) {
            random_fill(&random, amiga_memory(device->amiga, address, (*data)->size),
                        (*data)->size);
        }
    }
}

static void place_buffers(AmigaDevice *device, AmigaRange **writable) {
    uint32_t next = device->image->chip_end;
    FOR_EACH (item, device->build->program->buffers) {
        const IrBuffer *buffer = *item;
        const uint32_t address = (next + SPARE_MARGIN + 7) & ~7U;
        if (buffer->storage != IR_STORAGE_PARAMETER) {
            device->addresses[buffer->index] = amiga_buffer_address(device->image, buffer);
        } else if (address + buffer->size + SPARE_MARGIN <=
                   device->product->profile->chip_ram_size) {
            device->addresses[buffer->index] = address;
            arrput(*writable, ((AmigaRange){address, buffer->size}));
            next = address + buffer->size;
        }
    }
}

static void guard_memory(AmigaDevice *device) {
    AmigaRange *writable = NULL;
    arrput(writable, ((AmigaRange){STACK_BOTTOM, AMIGA_DEVICE_STACK_TOP - STACK_BOTTOM}));
    place_buffers(device, &writable);
    FOR_EACH (data, device->product->planner->data) {
        AmigaRange range = {0, amiga_data_size(*data)};
        if ((*data)->is_writable && range.size > 0 &&
            amiga_data_address(device->image, *data, &range.address)) {
            arrput(writable, range);
        }
    }
    FOR_EACH (routine, device->build->program->routines) {
        if ((*routine)->kind == IR_ROUTINE_C2P && ir_number((*routine)->options, "background")) {
            arrput(writable, ((AmigaRange){LEVEL_3_VECTOR, 4}));
        }
    }
    // What the user's own code may write is not known.
    if (!device->build->options->linked_paths) {
        amiga_guard_memory(device->amiga, writable, arrlenu(writable));
    }
    arrfree(writable);
}

Device *amiga_device_open(Build *build, Arena *arena) {
    const AmigaImage *image = amiga_place(build, AMIGA_DEVICE_STACK_TOP);
    if (!image) {
        return NULL;
    }
    AmigaDevice *device = ARENA_NEW(arena, AmigaDevice);
    *device = (AmigaDevice){{.operations = &OPERATIONS},
                            build,
                            image->product,
                            image,
                            .amiga = amiga_create(arena, image->product->profile)};
    device->addresses = ARENA_ARRAY(arena, uint32_t, arrlenu(build->program->buffers));
    load_image(device);
    guard_memory(device);
    amiga_observe(device->amiga,
                  (AmigaObserver){device, allows, wrote, copper_stepped, blitted, frame_ended});
    amiga_reset(device->amiga);
    amiga_poke(device->amiga, DMACON, DMA_FOR_BLITS);
    return &device->device;
}
