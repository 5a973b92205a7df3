struct { double u; } ctrl_U;
struct { double y; } ctrl_Y;
struct { double gain; } ctrl_P;

void ctrl_initialize(void) {}
void ctrl_step(void) { ctrl_Y.y = ctrl_P.gain * ctrl_U.u; }
