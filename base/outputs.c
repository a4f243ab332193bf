// Writing outputs. Each goes to a temporary file beside its place, and only when all of them are
// whole are they renamed, so a failure or a kill leaves the old files as they were.
#include "base/array.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Pending {
    const Output *output;
    const char *place;     // the path with links followed
    const char *temporary; // NULL for a stream, which cannot be replaced
} Pending;

// An stb_ds array, which is global for the sake of a signal handler.
static Pending *volatile all_pending;

static void remove_temporaries(void) {
    FOR_EACH (pending, all_pending) {
        if (pending->temporary) {
            unlink(pending->temporary);
        }
    }
}

static void die_tidily(int number) {
    remove_temporaries();
    raise(number);
}

static void catch_interruptions(void) {
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    const struct sigaction tidy = {.sa_handler = die_tidily, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction old;
        if (sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
            sigaction(SIGNALS[i], &tidy, NULL);
        }
    }
}

void files_stage(Files *files, const char *path, Bytes bytes) {
    arrput(files->outputs, ((Output){path, bytes}));
}

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool is_stream(const char *path) {
    struct stat status;
    return is_standard_output(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool fail(Files *files, const Output *output, const char *reason) {
    diagnostics_error(files->diagnostics, (Position){0}, "cannot write '%s': %s", output->path,
                      reason);
    return false;
}

static bool check_place(Files *files, const Output *output) {
    struct stat status;
    if (stat(output->path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return fail(files, output, strerror(EISDIR));
    }
    FOR_EACH (input, files->inputs) {
        if (path_is_same_file(*input, output->path)) {
            return fail(files, output, "it is also an input");
        }
    }
    return true;
}

static bool write_and_close(int descriptor, Bytes bytes) {
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!stream) {
        return false;
    }
    const bool is_written = !bytes.size || fwrite(bytes.data, 1, bytes.size, stream) == bytes.size;
    return fclose(stream) == 0 && is_written;
}

static bool prepare(Files *files, Pending *pending) {
    const Output *output = pending->output;
    char *real = realpath(output->path, NULL);
    pending->place = arena_format(files->arena, "%s", real ? real : output->path);
    free(real);
    const char *temporary =
        arena_format(files->arena, "%s.%ld.tmp", pending->place, (long)getpid());
    FOR_EACH (other, all_pending) {
        if (other->temporary && path_is_same_file(other->temporary, temporary)) {
            return fail(files, output, "two outputs have this name");
        }
    }
    unlink(temporary); // left by a killed run that had the same process number
    pending->temporary = temporary;
    return write_and_close(open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666), output->bytes) ||
           fail(files, output, strerror(errno));
}

static bool write_stream(Files *files, const Output *output) {
    fflush(stdout);
    const int descriptor =
        is_standard_output(output->path) ? dup(STDOUT_FILENO) : open(output->path, O_WRONLY);
    return write_and_close(descriptor, output->bytes) || fail(files, output, strerror(errno));
}

bool files_commit(Files *files) {
    Pending *all = NULL;
    FOR_EACH (output, files->outputs) {
        arrput(all, ((Pending){.output = output}));
    }
    all_pending = all;
    catch_interruptions();
    bool is_well = true;
    FOR_EACH (pending, all) {
        is_well = is_well && (is_stream(pending->output->path) ||
                              (check_place(files, pending->output) && prepare(files, pending)));
    }
    FOR_EACH (pending, all) {
        is_well = is_well && (pending->temporary || write_stream(files, pending->output));
    }
    FOR_EACH (pending, all) {
        if (pending->temporary && is_well && rename(pending->temporary, pending->place) != 0) {
            is_well = fail(files, pending->output, strerror(errno));
        }
    }
    remove_temporaries();
    all_pending = NULL;
    arrfree(all);
    arrfree(files->outputs);
    return is_well;
}
