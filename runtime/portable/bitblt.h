/* bitblt: moves rectangles of one-bit pixels, with the interface of the IRIS bitblt primitive
 * (Daniel Stone, Brown University). The numbers and names of the rules are ours. */
#ifndef BITBLT_H
#define BITBLT_H

#ifdef __cplusplus
extern "C" {
#endif

/* The origin is inside the rectangle, and the corner is not. */
typedef struct Blt_Rectangle {
    short origin_y;
    short origin_x;
    short corner_y;
    short corner_x;
} Blt_Rectangle;

/* The pixel at rect's origin is bit 15 of base[0], and rows are `nshorts` apart. */
typedef struct Blt_Bitmap {
    unsigned short *base;
    Blt_Rectangle rect;
    short nshorts;
} Blt_Bitmap;

#define TILE_SIZE 16

typedef struct Blt_Tile {
    unsigned short tile[TILE_SIZE];
} Blt_Tile;

/* Source rules have the numbers of X11's GX functions. Tile rules are 16 higher. */
enum {
    SrcClear,        /* 0 */
    SrcAnd,          /* s & d */
    SrcAndReverse,   /* s & ~d */
    SrcCopy,         /* s */
    SrcAndInverted,  /* ~s & d */
    SrcNoop,         /* d */
    SrcXor,          /* s ^ d */
    SrcOr,           /* s | d */
    SrcNor,          /* ~(s | d) */
    SrcEquiv,        /* ~s ^ d */
    SrcInvert,       /* ~d */
    SrcOrReverse,    /* s | ~d */
    SrcCopyInverted, /* ~s */
    SrcOrInverted,   /* ~s | d */
    SrcNand,         /* ~(s & d) */
    SrcSet,          /* 1 */
    TileClear,
    TileAnd,
    TileAndReverse,
    TileCopy,
    TileAndInverted,
    TileNoop,
    TileXor,
    TileOr,
    TileNor,
    TileEquiv,
    TileInvert,
    TileOrReverse,
    TileCopyInverted,
    TileOrInverted,
    TileNand,
    TileSet
};

#define BLT_CLIPON 0x1
#define BLT_MASKON 0x2

/* A member that the rule and the flags do not need is never read. */
typedef struct Blt_userdata {
    Blt_Bitmap src_bitmap;
    Blt_Rectangle src_rect; /* in the source's coordinates */
    Blt_Bitmap dst_bitmap;
    Blt_Rectangle dst_rect; /* this, clp_rect and msk_bitmap.rect are in the destination's */
    Blt_Rectangle clp_rect; /* with BLT_CLIPON */
    Blt_Tile *tile_ptr;     /* anchored at the destination bitmap's origin */
    Blt_Bitmap msk_bitmap;  /* with BLT_MASKON: only pixels under its 1 bits change */
    short comb_rule;
    short blt_flags;
} Blt_userdata;

typedef Blt_userdata BLT;

/* What the last call drew, after all clipping. All zeros if it did not return 1. */
extern Blt_Rectangle change_rect;

/* Returns 1 after drawing, 0 if nothing is left after clipping, and -1 for a null pointer, an
 * unknown rule, or a bitmap whose rectangle is inside out or wider than its rows.
 * Source and destination may overlap if they have the same nshorts. */
int bitblt(const Blt_userdata *blt);

#ifdef __cplusplus
}
#endif

#endif
