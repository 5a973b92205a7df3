long u, sum;

void add(void) { sum += u; }
