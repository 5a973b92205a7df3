int step, first, count;
static int steps;

void start(void) { count = first + steps; }

void advance(void) {
    steps++;
    count += step;
}
