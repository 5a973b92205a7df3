/* A heated block of metal, as an FMI 3 co-simulation FMU. It has only the functions that a simulation calls. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { OK = 0, ERROR = 3 };
/* The value references of modelDescription.xml. */
enum { TIME, POWER, AMBIENT, TEMPERATURE, CAPACITY, LOSS, COUNT };

typedef struct {
    double value[COUNT];
} Heater;

/* The standard's further arguments say how to log and to report events, which this model never does. */
Heater *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources, bool visible,
                                    bool logging, bool event_mode, bool early_return, const uint32_t *intermediate,
                                    size_t count, void *environment, void *log, void *update) {
    Heater *heater = malloc(sizeof *heater);
    if (heater) *heater = (Heater){{[AMBIENT] = 20, [TEMPERATURE] = 20, [CAPACITY] = 400, [LOSS] = 4}};
    return heater;
}

int fmi3DoStep(Heater *heater, double time, double step, bool no_going_back, bool *event, bool *end, bool *early,
               double *reached) {
    double *value = heater->value;
    double settled = value[AMBIENT] + value[POWER] / value[LOSS];
    value[TEMPERATURE] = settled + (value[TEMPERATURE] - settled) * exp(-step * value[LOSS] / value[CAPACITY]);
    *event = *end = *early = false;
    *reached = value[TIME] = time + step;
    return OK;
}

int fmi3SetFloat64(Heater *heater, const uint32_t *references, size_t count, const double *values, size_t size) {
    for (size_t i = 0; i < count; i++) {
        if (references[i] >= COUNT) return ERROR;
        heater->value[references[i]] = values[i];
    }
    return OK;
}

int fmi3GetFloat64(Heater *heater, const uint32_t *references, size_t count, double *values, size_t size) {
    for (size_t i = 0; i < count; i++) {
        if (references[i] >= COUNT) return ERROR;
        values[i] = heater->value[references[i]];
    }
    return OK;
}

int fmi3EnterInitializationMode(Heater *heater, bool has_tolerance, double tolerance, double start, bool has_stop,
                                double stop) {
    heater->value[TIME] = start;
    return OK;
}

int fmi3ExitInitializationMode(Heater *heater) { return OK; }
int fmi3Terminate(Heater *heater) { return OK; }
void fmi3FreeInstance(Heater *heater) { free(heater); }
