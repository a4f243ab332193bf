#include "cli/buffers.h"

#include "base/array.h"
#include "base/suggestion.h"
#include "codegen/front/pictures.h"

typedef struct Transfer {
    const IrBuffer *buffer;
    uint8_t *bytes; // the copy that the name means
    const char *path;
    bool is_picture;
} Transfer;

static const IrBuffer *find_buffer(Build *build, const char *name) {
    Suggestion suggestion = {.wanted = name};
    FOR_EACH (buffer, build->program->buffers) {
        if ((*buffer)->storage != IR_STORAGE_PARAMETER && !(*buffer)->is_internal) {
            if (strcmp((*buffer)->name, name) == 0) {
                return *buffer;
            }
            suggestion_consider(&suggestion, (*buffer)->name);
        }
    }
    diagnostics_error(build->diagnostics, position_of_file(build->arena, build->options->path),
                      "there is no bitmap, table or copper list '%s'", name);
    suggestion_offer(&suggestion, build->diagnostics);
    return NULL;
}

static bool read_request(Build *build, Device *device, const char *request, Transfer *transfer) {
    const size_t length = strcspn(request, "=");
    const IrBuffer *buffer = find_buffer(build, arena_string(build->arena, request, length));
    if (!buffer) {
        return false;
    }
    const uint32_t copy = buffer->copies > 1 && device->operations->hidden
                              ? device->operations->hidden(device, buffer)
                              : 0;
    const char *path = request + length + 1;
    *transfer =
        (Transfer){buffer, device->operations->memory(device, buffer) + (size_t)copy * buffer->size,
                   path, path_has_ending(path, ".png")};
    if (transfer->is_picture && buffer->kind != IR_BUFFER_BITMAP) {
        diagnostics_error(build->diagnostics, buffer->position,
                          "'%s' is no bitmap, so it cannot be a picture", buffer->name);
        return false;
    }
    return true;
}

bool buffers_load(Build *build, Device *device, const char *request) {
    Transfer transfer;
    Bytes bytes;
    if (!read_request(build, device, request, &transfer) ||
        !files_read(build->files, (Position){0}, transfer.path, &bytes)) {
        return false;
    }
    const IrBuffer *buffer = transfer.buffer;
    const Position file = position_of_file(build->arena, transfer.path);
    if (ir_buffer_is_constant(buffer)) {
        diagnostics_error(
            build->diagnostics, buffer->position,
            "'%s' is a constant that the code may have built in, so it cannot be loaded",
            buffer->name);
        diagnostics_cure(build->diagnostics, "declare it with `mutable: true`");
        return false;
    }
    if (transfer.is_picture) {
        Image *image = image_read(build->arena, build->diagnostics, file, transfer.path, bytes);
        return image && pictures_to_bitmap(build->arena, build->diagnostics, file, image, buffer,
                                           transfer.bytes);
    }
    if (bytes.size != buffer->size) {
        diagnostics_error(build->diagnostics, file, "this file has %zu bytes, but '%s' has %u",
                          bytes.size, buffer->name, buffer->size);
        return false;
    }
    memcpy(transfer.bytes, bytes.data, bytes.size);
    return true;
}

bool buffers_dump(Build *build, Device *device, const char *request) {
    Transfer transfer;
    if (!read_request(build, device, request, &transfer)) {
        return false;
    }
    const IrBuffer *buffer = transfer.buffer;
    files_stage(
        build->files, transfer.path,
        transfer.is_picture
            ? pictures_from_bitmap(build->arena, buffer, transfer.bytes)
            : (Bytes){arena_copy(build->arena, transfer.bytes, buffer->size), buffer->size});
    return true;
}
