double u, y;

void step(void) { y = 1000 * u; }
