double u, y;

void step(void) { y = u + 0.5; }
