#include "cli/depfile.h"

#include "base/array.h"
#include "base/text.h"

// False if make has no way to spell the name.
static bool append_name(Text *rule, const char *path) {
    for (const char *at = path; *at; at++) {
        const bool is_special = strchr(" #:*?[", *at) != NULL;
        // Backslashes count double only before a character that is escaped.
        for (const char *back = at; is_special && back > path && back[-1] == '\\'; back--) {
            text_append(rule, "\\");
        }
        text_format(rule, "%s%c", is_special ? "\\" : *at == '$' ? "$" : "", *at);
    }
    return !strpbrk(path, "\n\r\t;=|%") && !path_has_ending(path, "\\") &&
           !path_has_ending(path, ")");
}

static bool append_checked(Files *files, Text *rule, const char *before, const char *path,
                           const char *after) {
    text_append(rule, before);
    const bool is_spelt = append_name(rule, path);
    text_append(rule, after);
    if (!is_spelt) {
        diagnostics_error(files->diagnostics, (Position){0}, "a make rule cannot name '%s'", path);
        diagnostics_cure(files->diagnostics, "rename it without ; = | %% or a control character");
    }
    return is_spelt;
}

bool depfile_stage(Files *files, const char *path) {
    Text rule = {0};
    bool is_well = true;
    FOR_EACH (output, files->outputs) {
        if (strcmp(output->path, "-") != 0) {
            is_well &=
                append_checked(files, &rule, text_length(&rule) ? " " : "", output->path, "");
        }
    }
    is_well &= text_length(&rule) > 0 || append_checked(files, &rule, "", path, "");
    text_append(&rule, ":");
    FOR_EACH (input, files->inputs) {
        is_well &= append_checked(files, &rule, " \\\n  ", *input, "");
    }
    text_append(&rule, "\n");
    // An empty rule for each include lets make go on after one is deleted.
    for (ptrdiff_t i = 1; i < arrlen(files->inputs); i++) {
        append_checked(files, &rule, "\n", files->inputs[i], ":\n");
    }
    files_stage(files, path, text_finish_bytes(&rule, files->arena));
    return is_well;
}
