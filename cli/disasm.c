// blitc disasm: 68k code, a copper list or FireStorm descriptors, as text.
#include "cli/assembly.h"

#include "asm/disassembler.h"
#include "asm/formats.h"
#include "base/array.h"
#include "codegen/copper/decode.h"
#include "codegen/copper/hardware.h"
#include "codegen/firestorm/firestorm.h"

static const AsmModule *module_of_image(Command *command, Bytes file) {
    AsmSection *sections = NULL;
    arrput(sections, ((AsmSection){"CODE", .has_origin = true, .origin = command->build.origin,
                                   .size = (uint32_t)file.size, .bytes = file.data}));
    const AsmModule module = {command->build.path,
                              .sections = ARENA_FREEZE(command->arena, sections)};
    return ARENA_CLONE(command->arena, &module);
}

static bool refuse(Command *command, const char *problem, const char *cure) {
    diagnostics_error(command->diagnostics, position_of_file(command->arena, command->build.path),
                      "%s", problem);
    diagnostics_cure(command->diagnostics, "%s", cure);
    return false;
}

// A source is assembled first, so that a list written with macros can be read as the copper does.
static const AsmModule *read_module(Command *command, const AsmOptions *options) {
    const char *path = command->build.path;
    const bool is_raw = command->format && strcmp(command->format, "bin") == 0;
    Bytes file;
    if (!command->format && (path_has_ending(path, ".s") || path_has_ending(path, ".asm") ||
                             path_has_ending(path, ".i"))) {
        const Source *source = files_read_source(command->files, (Position){0}, path);
        return source ? asm_assemble(command->files, source, options) : NULL;
    }
    if (!files_read(command->files, (Position){0}, path, &file)) {
        return NULL;
    }
    if (!is_raw && file.size >= 4 && memcmp(file.data, "\177ELF", 4) == 0) {
        refuse(command, "blitc does not read ELF files",
               "use objdump, or --format bin for the raw bytes");
        return NULL;
    }
    return !is_raw && (command->format || asm_is_hunk_file(file))
               ? asm_read_hunk_file(command->arena, command->diagnostics, path, file)
               : module_of_image(command, file);
}

// From the label up to the list's end, or else the whole first section.
static bool find_list(Command *command, const AsmModule *module, Bytes *list) {
    const AsmImage *image =
        asm_place_flat(command->arena, command->diagnostics, module, command->build.origin);
    if (!image) {
        return false;
    }
    uint32_t address = image->segments ? image->segments[0].address : 0;
    if (command->label && !asm_image_symbol(image, command->label, &address)) {
        return refuse(command,
                      arena_format(command->arena, "there is no label '%s'", command->label),
                      "name the label at which the copper list starts");
    }
    *list = bytes_of_string("");
    FOR_EACH (segment, image->segments) {
        const uint32_t offset = address - segment->address;
        if (offset < segment->bytes.size) {
            *list = (Bytes){segment->bytes.data + offset, segment->bytes.size - offset};
        }
    }
    for (size_t at = 0; command->label && at + 4 <= list->size; at += 4) {
        list->size = bytes_read_big(list->data + at, 4) == COPPER_END ? at + 4 : list->size;
    }
    return true;
}

// At least one MOVE to a chip register, otherwise only WAITs and SKIPs, and then the end.
static bool looks_like_copper_list(const AsmModule *module) {
    const AsmSection *section = arrlen(module->sections) == 1 ? module->sections : NULL;
    if (!section || !section->bytes || section->size == 0 || section->size % 4 != 0) {
        return false;
    }
    bool has_move = false;
    for (uint32_t at = 0; at < section->size; at += 4) {
        const uint32_t first = bytes_read_big(section->bytes + at, 2);
        if (first % 2 == 0 && first >= CHIP_REGISTER_SPACE) {
            return false;
        }
        has_move |= first % 2 == 0;
    }
    return has_move && bytes_read_big(section->bytes + section->size - 4, 4) == COPPER_END;
}

static bool disassemble(Command *command, const AsmOptions *options, Bytes *text) {
    const char *path = command->build.path;
    Bytes bytes;
    if (!command->format && path_has_ending(path, ".fsb")) {
        return files_read(command->files, (Position){0}, path, &bytes) &&
               firestorm_disassemble(command->arena, command->diagnostics, path, bytes, text);
    }
    const AsmModule *module = read_module(command, options);
    const bool is_copper =
        command->emit || command->label ||
        (module && !command->format && !command->cpu && looks_like_copper_list(module));
    if (!module || (is_copper && !find_list(command, module, &bytes))) {
        return false;
    }
    *text = is_copper ? copper_disassemble(command->arena, bytes)
                      : asm_disassemble_module(command->arena, module, options->cpu);
    return true;
}

ExitStatus command_disasm(Command *command) {
    AsmOptions options;
    Bytes text;
    if (command->emit && strcmp(command->emit, "copper") != 0) {
        return command_usage_error("disasm takes only --emit copper");
    }
    const ExitStatus status = assembly_read_options(command, &options);
    if (status != EXIT_STATUS_SUCCESS || !disassemble(command, &options, &text)) {
        return status != EXIT_STATUS_SUCCESS ? status : EXIT_STATUS_INPUT;
    }
    FOR_EACH (path, command->output_paths) {
        files_stage(command->files, *path, text);
    }
    if (!command->output_paths) {
        files_stage(command->files, "-", text);
    }
    return EXIT_STATUS_SUCCESS;
}
