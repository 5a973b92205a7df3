double speed, table[4], *pointer;
const double limit = 3;
void update(int mode) { speed = mode; }
