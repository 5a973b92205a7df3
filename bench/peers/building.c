/* The ring of rooms that suites/native.py writes. Usage: building TICKS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "controller.h"

enum { ZONES = 50 };

typedef struct {
    Controller controller;
    double alpha;
    double room;
} Zone;

static void step(Zone zones[ZONES]) {
    double neighbour = zones[ZONES - 1].room;
    for (Zone *zone = zones; zone < zones + ZONES; zone++) {
        const double room = zone->room;
        const double drive = controller_step(&zone->controller, room) + 0.1 * (neighbour - room);
        zone->room = room + zone->alpha * (drive - room);
        neighbour = room;
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Zone zones[ZONES];
    for (int i = 0; i < ZONES; i++)
        zones[i] = (Zone){.controller.setpoint = 18 + i % 5, .alpha = 1 - exp(-0.01 / (10 + i))};
    for (long ticks = atol(argv[1]); ticks > 0; ticks--) step(zones);
    for (int i = 0; i < ZONES; i++)
        printf("control%d.starts %ld\nroom%d.y %.17e\n", i, zones[i].controller.starts, i,
               zones[i].room);
    return 0;
}
