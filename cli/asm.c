// blitc asm: assembles 68k sources, links them if there are several, and writes the outputs.
#include "cli/assembly.h"

#include "asm/formats.h"
#include "base/array.h"

typedef bool Writer(Arena *arena, Diagnostics *diagnostics, const AsmModule *module, Bytes *file);

typedef struct Format {
    const char *name;
    const char *ending;
    Writer *write; // NULL for a flat image
    bool is_object;
} Format;

static const Format FORMATS[] = {
    {"bin", ".bin", NULL, false},
    {"exe", ".exe", asm_write_executable, false},
    {"adf", ".adf", asm_write_disk, false},
    {"hunk", ".o", asm_write_hunk_object, true},
    {"elf", ".elf", asm_write_elf_object, true},
};

// An ending that names no format gives a flat image.
static const Format *format_of(const Command *command, const char *path) {
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (command->format ? strcmp(command->format, format->name) == 0
                            : path_has_ending(path, format->ending)) {
            return format;
        }
    }
    return &FORMATS[0];
}

static ExitStatus read_options(Command *command, AsmOptions *options) {
    const ExitStatus status = assembly_read_options(command, options);
    options->has_origin = !command->build.linked_paths;
    options->imports_unknown = true;
    if (status != EXIT_STATUS_SUCCESS) {
        return status;
    }
    if (!command->output_paths) {
        return command_usage_error("asm needs -o OUT");
    }
    FOR_EACH (path, command->output_paths) {
        const Format *format = format_of(command, *path);
        options->has_origin &= !format->write;
        options->imports_unknown &= format->is_object || command->build.linked_paths;
    }
    return EXIT_STATUS_SUCCESS;
}

static const AsmModule *assemble_file(Command *command, const char *path, AsmOptions options,
                                      Text *listing) {
    Bytes lines = {0};
    options.listing = command->listing ? &lines : NULL;
    const AsmModule *module = asm_load(command->files, path, &options);
    text_append_bytes(listing, lines.data, lines.size);
    return module;
}

static const AsmModule *assemble_all(Command *command, const AsmOptions *options) {
    const size_t count = 1 + arrlenu(command->build.linked_paths);
    const AsmModule **modules = ARENA_ARRAY(command->arena, const AsmModule *, count);
    Text listing = {0};
    bool is_assembled = true;
    for (size_t i = 0; i < count; i++) {
        const char *path = i == 0 ? command->build.path : command->build.linked_paths[i - 1];
        modules[i] = assemble_file(command, path, *options, &listing);
        is_assembled &= modules[i] != NULL;
    }
    if (command->listing) {
        files_stage(command->files, command->listing, text_finish_bytes(&listing, command->arena));
    }
    return !is_assembled ? NULL
           : count == 1  ? modules[0]
                         : asm_link(command->arena, command->diagnostics, modules, count);
}

static bool stage_output(Command *command, const AsmModule *module, const char *path) {
    Arena *arena = command->arena;
    const Format *format = format_of(command, path);
    const AsmImage *image =
        format->write ? NULL
                      : asm_place_flat(arena, command->diagnostics, module, command->build.origin);
    Bytes file;
    const bool is_written =
        format->write ? format->write(arena, command->diagnostics, module, &file)
                      : image && asm_write_flat(arena, command->diagnostics, image, &file);
    if (is_written) {
        files_stage(command->files, path, file);
    }
    if (is_written && !command->format && !path_has_ending(path, format->ending) &&
        strcmp(path, "-") != 0) {
        text_format(&command->summary, "%s%s is a flat image; --format chooses another kind",
                    text_length(&command->summary) ? "; " : "", path);
    }
    return is_written;
}

ExitStatus command_asm(Command *command) {
    AsmOptions options;
    const ExitStatus status = read_options(command, &options);
    if (status != EXIT_STATUS_SUCCESS) {
        return status;
    }
    const AsmModule *module = assemble_all(command, &options);
    bool is_written = module != NULL;
    FOR_EACH (path, command->output_paths) {
        is_written = is_written && stage_output(command, module, *path);
    }
    if (is_written && command->map) {
        const AsmImage *image =
            asm_place_flat(command->arena, command->diagnostics, module, command->build.origin);
        is_written = image != NULL;
        files_stage(command->files, command->map,
                    image
                        ? asm_print_map(command->arena, asm_describe_labels(command->arena, image))
                        : (Bytes){0});
    }
    return is_written ? EXIT_STATUS_SUCCESS : EXIT_STATUS_INPUT;
}
