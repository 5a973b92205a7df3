double u, y;
void pass(void) { y = u; }
