/* models/thermostat.ib. Usage: thermostat TICKS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "controller.h"

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const double alpha = 1 - exp(-0.01 / 20);
    Controller controller = {.setpoint = 21};
    double room = 0;
    for (long ticks = atol(argv[1]); ticks > 0; ticks--)
        room += alpha * (controller_step(&controller, room) - room);
    printf("starts %ld\nroom.y %.17e\n", controller.starts, room);
    return 0;
}
