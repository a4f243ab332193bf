// `blitc profile`: what a program costs, as figures, as text and as a page. docs/profile.md
// describes the JSON.
#pragma once

#include "base/array.h"
#include "codegen/backend.h"
#include "codegen/verify/copper/watch.h"

#include <jansson.h>

typedef struct Profile {
    const char *target;  // its name, which the caller sets
    json_t *figures;     // what --json prints
    json_t *trace;       // the slots, copper instructions and blits of one frame; may be NULL
    json_t *conversions; // merge diagrams; may be NULL
    Picture picture;     // may be empty
    Text text;
} Profile;

// After so many frames a program shows what it is meant to, flipped and interlaced.
enum { PROFILE_SETTLING_FRAMES = 4 };

typedef struct ProfileRequest {
    const IrInvocation *const *calls; // stb_ds array of those whose arguments the user chose
    uint32_t frames;
    bool shows_last_frame; // and not the slowest
} ProfileRequest;

// Measures each routine, and runs the device's frames. False after an error.
bool profile_amiga(Build *build, Device *device, const ProfileRequest *request, Profile *profile);

// The last frame of a hand-written list.
void profile_foreign_list(Arena *arena, const CopperWatch *watch, const char *name,
                          Profile *profile);

// Gives the profile a copy of the picture.
void profile_keep_picture(Arena *arena, Profile *profile, const Picture *picture);

// Appends the text form of an Amiga's figures.
void profile_print_amiga(Text *text, const json_t *figures);

// One HTML file that needs no other.
Bytes profile_page(Arena *arena, const char *path, const Profile *profile, const char *text);

// A JSON string from users' text, which may be in Latin-1.
json_t *profile_string(Bytes text);
