/* A heater with hysteresis and a least off time, stepped every 10 ms. */
#include <stdbool.h>

enum { LEAST_OFF_TICKS = 200 };

typedef struct {
    double setpoint;
    bool heating;
    long off_ticks;
    long starts;
} Controller;

/* Returns the supply temperature. */
static inline double controller_step(Controller *c, double temperature) {
    if (c->heating) {
        if (temperature > c->setpoint + 0.5) {
            c->heating = false;
            c->off_ticks = 0;
        }
    } else if (++c->off_ticks >= LEAST_OFF_TICKS && temperature < c->setpoint - 0.5) {
        c->heating = true;
        c->starts++;
    }
    return c->heating ? 35.0 : 10.0;
}
