/* models/closed_loop.ib as a bare loop. Compile with -DFMI=2 or -DFMI=3.
   Usage: closed_loop LIBRARY TOKEN INPUT_REFERENCE OUTPUT_REFERENCE TICKS */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const double STEP = 0.1;
static void *library, *instance;

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s failed\n", what);
    exit(1);
}

static void *symbol(const char *name) {
    void *address = dlsym(library, name);
    require(address, name);
    return address;
}

#define LOAD(name) ((name##TYPE *)symbol(#name))

#if FMI == 2
#include "fmi2FunctionTypes.h"

static fmi2SetRealTYPE *set;
static fmi2DoStepTYPE *do_step;
static fmi2GetRealTYPE *get;

static void log_message(void *environment, const char *name, fmi2Status status,
                        const char *category, const char *message, ...) {
    fprintf(stderr, "%s\n", message);
}

static void start(const char *token) {
    static const fmi2CallbackFunctions callbacks = {log_message, calloc, free, NULL, NULL};
    instance = LOAD(fmi2Instantiate)("plant", fmi2CoSimulation, token, "", &callbacks, 0, 0);
    require(instance && !LOAD(fmi2SetupExperiment)(instance, 0, 0, 0, 0, 0) &&
                !LOAD(fmi2EnterInitializationMode)(instance) &&
                !LOAD(fmi2ExitInitializationMode)(instance),
            "initialisation");
    set = LOAD(fmi2SetReal);
    do_step = LOAD(fmi2DoStep);
    get = LOAD(fmi2GetReal);
}

static bool step(double time, unsigned input, double u, unsigned output, double *y) {
    return !set(instance, &input, 1, &u) && !do_step(instance, time, STEP, fmi2True) &&
           !get(instance, &output, 1, y);
}
#else
#include "fmi3FunctionTypes.h"

static fmi3SetFloat64TYPE *set;
static fmi3DoStepTYPE *do_step;
static fmi3GetFloat64TYPE *get;

static void start(const char *token) {
    instance = LOAD(fmi3InstantiateCoSimulation)("plant", token, NULL, false, false, false, false,
                                                 NULL, 0, NULL, NULL, NULL);
    require(instance && !LOAD(fmi3EnterInitializationMode)(instance, false, 0, 0, false, 0) &&
                !LOAD(fmi3ExitInitializationMode)(instance),
            "initialisation");
    set = LOAD(fmi3SetFloat64);
    do_step = LOAD(fmi3DoStep);
    get = LOAD(fmi3GetFloat64);
}

static bool step(double time, unsigned input, double u, unsigned output, double *y) {
    bool event, terminate, early;
    double reached;
    return !set(instance, &input, 1, &u, 1) &&
           !do_step(instance, time, STEP, true, &event, &terminate, &early, &reached) &&
           !terminate && !get(instance, &output, 1, y, 1);
}
#endif

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    library = dlopen(argv[1], RTLD_NOW);
    require(library, "dlopen");
    start(argv[2]);
    const unsigned input = atoi(argv[3]), output = atoi(argv[4]);
    const long ticks = atol(argv[5]);
    double y = 0, integral = 0, total = 0;
    for (long tick = 1; tick <= ticks; tick++) {
        const double deviation = (tick % 100 < 50 ? 1 : 3) - y;
        integral += 0.2 * deviation;
        require(step((tick - 1) * STEP, input, integral + 0.1 * deviation, output, &y), "a step");
        total += y;
    }
    printf("plant.Float64_continuous_output %.17e\ntotal %.17e\n", y, total);
    return 0;
}
