/* The C part of examples/c-part in a bare loop with its motor. Build it with that part's source. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern struct { float target, speed; } rtU;
extern struct { float torque; } rtY;
extern struct { float kp, ki; } rtP;
void governor_initialize(void);
void governor_step(void);

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const long ticks = atol(argv[1]);
    const double blend = 1 - exp(-0.01 / 2);
    double speed = 0, total = 0;
    rtP.kp = 2;
    rtP.ki = 3;
    governor_initialize();
    for (long tick = 1; tick <= ticks; tick++) {
        rtU.target = tick % 1000 < 500 ? 20 : 50;
        rtU.speed = (float)speed;
        governor_step();
        speed += blend * (rtY.torque - speed);
        total += speed;
    }
    printf("motor.y %.17e\ntotal %.17e\n", speed, total);
    return 0;
}
