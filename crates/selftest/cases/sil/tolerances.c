double u, offset, scaled, late, early, spike;
int on, state;

void follow(void) {
    static double last;
    static int ticks;
    ticks++;
    offset = u + 0.25;
    scaled = u * 1.01;
    late = last, last = u;
    early = ticks + 1;
    on = ticks >= 4;
    spike = ticks == 7;
    state = ticks >= 2;
}
