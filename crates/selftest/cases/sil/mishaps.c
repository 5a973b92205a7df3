#include <stdio.h>
#include <stdlib.h>

int mode, ticks;
static __thread int local;

void tick(void) {
    ticks = ++local;
    if (mode == 1) *(volatile int *)0 = 1;
    if (mode == 2) exit(0);
    if (mode == 3) for (volatile int forever = 1; forever;) {}
    if (mode == 4) fputs("giving up\n", stderr), abort();
}
