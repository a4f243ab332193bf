// Whether accesses conflict. Two runs of them are compared by halving them in space until few are
// left.
#include "codegen/firestorm/access.h"

#include "base/array.h"

enum { FEW_PAIRS = 64 };

Extent storm_unite_extents(Extent a, Extent b) {
    const bool shares_base = a.base && b.base && ir_expressions_equal(a.base, b.base);
    return (Extent){MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high), MINIMUM(a.below, b.below),
                    MAXIMUM(a.above, b.above), shares_base ? a.base : NULL};
}

static bool extents_meet(const Extent *a, const Extent *b) {
    return a->low < b->high && b->low < a->high &&
           !(a->base && b->base && (a->above <= b->below || b->above <= a->below) &&
             ir_expressions_equal(a->base, b->base));
}

static bool boxes_meet(const Access *a, const Access *b) {
    return (a->bits & b->bits) && extents_meet(&a->axes[0], &b->axes[0]) &&
           extents_meet(&a->axes[1], &b->axes[1]);
}

bool storm_accesses_conflict(const Access *a, const Access *b) {
    return !(a->kind == b->kind && a->kind <= ACCESS_AND && a->tag == b->tag) && boxes_meet(a, b);
}

void storm_widen_hull(Access *hull, const Access *access) {
    hull->bits |= access->bits;
    hull->kind = access->kind == hull->kind && access->tag == hull->tag ? hull->kind : ACCESS_BLEND;
    for (size_t axis = 0; axis < 2; axis++) {
        hull->axes[axis] = storm_unite_extents(hull->axes[axis], access->axes[axis]);
    }
}

Access storm_hull_of(AccessRun run) {
    Access hull = *run.first;
    for (size_t i = 1; i < run.count; i++) {
        storm_widen_hull(&hull, &run.first[i]);
    }
    return hull;
}

static void swap(Access *a, Access *b) {
    const Access kept = *a;
    *a = *b;
    *b = kept;
}

// Moves those that conflict with the hull to the front.
static AccessRun keep_near(AccessRun run, const Access *hull) {
    size_t kept = 0;
    for (size_t i = 0; i < run.count; i++) {
        if (storm_accesses_conflict(&run.first[i], hull)) {
            swap(&run.first[kept++], &run.first[i]);
        }
    }
    return (AccessRun){run.first, kept};
}

// Gives the size of the first part. Neither part is empty.
static size_t split(AccessRun run) {
    const Access hull = storm_hull_of(run);
    const Extent *axes = hull.axes;
    const size_t longer = (int64_t)axes[1].high - axes[1].low > (int64_t)axes[0].high - axes[0].low;
    for (size_t attempt = 0; attempt < 2; attempt++) {
        const size_t axis = longer ^ attempt;
        size_t count = 0;
        for (size_t i = 0; i < run.count; i++) {
            const Extent *extent = &run.first[i].axes[axis];
            if ((int64_t)extent->low + extent->high < (int64_t)axes[axis].low + axes[axis].high) {
                swap(&run.first[count++], &run.first[i]);
            }
        }
        if (count > 0 && count < run.count) {
            return count;
        }
    }
    return run.count / 2;
}

bool storm_find_conflict(AccessRun a, AccessRun b, Access found[2]) {
    if (a.count * b.count > FEW_PAIRS) {
        const Access hull_b = storm_hull_of(b);
        a = keep_near(a, &hull_b);
        const Access hull_a = a.count ? storm_hull_of(a) : (Access){0};
        b = keep_near(b, &hull_a);
    }
    if (a.count * b.count <= FEW_PAIRS) {
        for (size_t i = 0; i < a.count * b.count; i++) {
            found[0] = a.first[i / b.count];
            found[1] = b.first[i % b.count];
            if (storm_accesses_conflict(&found[0], &found[1])) {
                return true;
            }
        }
        return false;
    }
    const AccessRun larger = a.count > b.count ? a : b;
    const AccessRun smaller = a.count > b.count ? b : a;
    const size_t count = split(larger);
    return storm_find_conflict((AccessRun){larger.first, count}, smaller, found) ||
           storm_find_conflict((AccessRun){larger.first + count, larger.count - count}, smaller,
                               found);
}
