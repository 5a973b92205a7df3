#include <stdbool.h>
#include <stdint.h>
#include "types.h"

static struct { uint8_t small; int16_t rounded; float single; bool flag; unsigned bits : 3; } in;
static struct { uint8_t small; long rounded; float single; int flag; uint64_t bits; } out;
int32_t gains[3];
double grid[2][2];
enum { PARK, DRIVE, REVERSE } gear, next;
double delay;
int64_t twice;

/* The C library has functions of these names. */
int step;
double index;

void update(void) {
    static int calls;
    out.small = in.small, out.rounded = in.rounded, out.single = in.single, out.flag = in.flag * 42, out.bits = in.bits;
    for (int i = 0; i < 4; i++) grid[i / 2][i % 2] = gains[i % 3] * SCALE + OFFSET;
    next = gear + 1;
    twice = (int64_t)(delay * 2e9);
    step = ++calls;
    index += 0.5;
}
