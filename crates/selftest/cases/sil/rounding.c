#include <fenv.h>

int early, late;
double y;
static volatile double one = 1, tiny = 1e-30;

void init(void) { if (early) fesetround(FE_UPWARD); }

void step(void) {
    if (late) fesetround(FE_UPWARD);
    y = one + tiny;
}
