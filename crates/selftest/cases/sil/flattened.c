/* As Simulink's coders emit it: a matrix is flat and column-major, and an array of one is a single value. */
struct { double m[6]; float one; } rtU;
struct { double corner; double doubled[6]; int nested[2][3]; } rtY;

void mix_initialize(void) {}

void mix_step(void) {
    rtY.corner = rtU.m[1] + rtU.one;
    for (int i = 0; i < 6; i++) {
        rtY.doubled[i] = 2 * rtU.m[i];
        rtY.nested[i / 3][i % 3] = i;
    }
}
