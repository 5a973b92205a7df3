#include <math.h>

double u, y, tau;

void step(void) { y += (1 - exp(-0.01 / tau)) * (u - y); }
