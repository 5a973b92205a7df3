/* models/lamps.ib, with times in ticks of 10 ms. Usage: lamps TICKS */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    bool lit;
    int timer;
} Flasher;

typedef struct {
    enum { IDLE, LIT, DARK } state;
    int timer, flashes;
} Doors;

typedef struct {
    enum { DISARMED, SETTLING, QUIET, ALARM } state;
    int timer;
    Flasher flasher;
    long alarms;
} Theft;

typedef struct {
    bool on;
    Flasher flasher;
    long turns;
} Turn;

static void flash(Flasher *f, int lit_ticks, int dark_ticks) {
    if (++f->timer >= (f->lit ? lit_ticks : dark_ticks)) *f = (Flasher){.lit = !f->lit};
}

static bool doors_step(Doors *d, bool locking, bool unlocking) {
    switch (d->state) {
    case IDLE:
        if (locking || unlocking) *d = (Doors){LIT, 0, locking ? 3 : 1};
        break;
    case LIT:
        if (++d->timer >= 34) *d = (Doors){DARK, 0, d->flashes - 1};
        break;
    case DARK:
        if (++d->timer >= 32) *d = (Doors){d->flashes > 0 ? LIT : IDLE, 0, d->flashes};
        break;
    }
    return d->state == LIT;
}

static bool theft_step(Theft *t, bool locked, bool sensor) {
    if (!locked) {
        t->state = DISARMED;
        return false;
    }
    switch (t->state) {
    case DISARMED:
        t->state = SETTLING;
        t->timer = 0;
        break;
    case SETTLING:
        if (++t->timer >= 100) t->state = QUIET;
        break;
    case QUIET:
        if (sensor) *t = (Theft){ALARM, 0, {.lit = true}, t->alarms + 1};
        break;
    case ALARM:
        if (++t->timer >= 300) t->state = QUIET;
        else flash(&t->flasher, 23, 43);
        break;
    }
    return t->state == ALARM && t->flasher.lit;
}

static bool turn_step(Turn *t, bool locked, bool lever) {
    if (!t->on) {
        if (lever && !locked) *t = (Turn){true, {.lit = true}, t->turns + 1};
    } else if (lever || locked) {
        t->on = false;
    } else {
        flash(&t->flasher, 34, 32);
    }
    return t->on && t->flasher.lit;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Doors doors = {0};
    Theft theft = {0};
    Turn turn = {0};
    bool locked = false;
    uint32_t seed = 1;
    long lit_ticks = 0;
    for (long ticks = atol(argv[1]); ticks > 0; ticks--) {
        seed = (seed * 1103515245u + 12345u) & 0x7fffffffu;
        const uint32_t draw = seed >> 21;
        const bool lock = draw < 2, unlock = draw >= 2 && draw < 4;
        const bool sensor = draw >= 4 && draw < 12, lever = draw >= 12 && draw < 18;
        bool lit = doors_step(&doors, lock && !locked, unlock && locked);
        lit |= theft_step(&theft, locked, sensor);
        lit |= turn_step(&turn, locked, lever);
        locked = locked ? !unlock : lock;
        lit_ticks += lit;
    }
    printf("lit_ticks %ld\nalarms %ld\nturns %ld\n", lit_ticks, theft.alarms, turn.turns);
    return 0;
}
