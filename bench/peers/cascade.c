/* models/cascade.ib. Usage: cascade TICKS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DT 0.001
#define SLOPE_TAU 0.02

enum { POINTS = 8 };
static const double BREAKPOINTS[POINTS] = {-10, -6, -3, -1, 1, 3, 6, 10};
static const double TORQUES[POINTS] = {-9, -7.5, -4.5, -1.2, 1.2, 4.5, 7.5, 9};

typedef struct {
    double ki, limit, integral;
} Loop;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }
static double clamp(double x, double low, double high) { return lesser(greater(x, low), high); }

/* Adds the integral, with anti-windup, to the proportional and derivative terms. */
static inline double loop_step(Loop *loop, double error, double direct) {
    loop->integral = clamp(loop->integral + loop->ki * DT * error,
                           lesser(loop->integral, -loop->limit - direct),
                           greater(loop->integral, loop->limit - direct));
    return clamp(direct + loop->integral, -loop->limit, loop->limit);
}

static double torque(double command) {
    if (command <= BREAKPOINTS[0]) return TORQUES[0];
    if (command >= BREAKPOINTS[POINTS - 1]) return TORQUES[POINTS - 1];
    int i = 0;
    while (command >= BREAKPOINTS[i + 1]) i++;
    const double share = (command - BREAKPOINTS[i]) / (BREAKPOINTS[i + 1] - BREAKPOINTS[i]);
    return TORQUES[i] + share * (TORQUES[i + 1] - TORQUES[i]);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const long ticks = atol(argv[1]);
    const double alpha = 1 - exp(-DT / 0.2);
    const double slope_keep = SLOPE_TAU / (SLOPE_TAU + DT), slope_gain = 1 / (SLOPE_TAU + DT);
    Loop outer = {.ki = 0.5, .limit = 5}, inner = {.ki = 8, .limit = 10};
    double position = 0, speed = 0, travel = 0, slope = 0, last_error = 4;
    for (long tick = 1; tick <= ticks; tick++) {
        const double error = (tick % 4000 < 2000 ? 4 : -1) - position;
        slope = slope_keep * slope + slope_gain * (error - last_error);
        last_error = error;
        const double speed_error = loop_step(&outer, error, 4 * error + 0.1 * slope) - speed;
        speed += alpha * (torque(loop_step(&inner, speed_error, 2 * speed_error)) - speed);
        position = clamp(position + DT * speed, -100, 100);
        travel += fabs(speed);
    }
    printf("position.y %.17e\nspeed.y %.17e\ntravel %.17e\n", position, speed, travel);
    return 0;
}
