double m[6];
extern double helper(double);

void step(void) { m[0] = helper(m[0]); }
