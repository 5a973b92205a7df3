/* Model exchange with every kind of event: a bouncing ball, a lag that can be made stiff, and a metronome.
   It aborts when its importer breaks the standard. Build it with -DFMI=2 or -DFMI=3. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { H, V, LAG, U, RATE, GROWTH, LAST_BEAT, BEATS, BOUNCES, FIRST_BOUNCE, HIGH, SWITCHES, EVALUATIONS, COUNT };
enum { INSTANTIATED, INITIALISING, EVENT, CONTINUOUS, TERMINATED };
typedef struct { double x[COUNT], time; int mode; bool wants_switch; } Ball;

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs("ball: " #condition "\n", stderr), abort()))
#define JOIN(version, name) fmi##version##name
#define NAMED(version, name) JOIN(version, name)
#define FN(name) NAMED(FMI, name)

static Ball *make(void) {
    Ball *b = calloc(1, sizeof *b);
    b->x[H] = b->x[RATE] = 1;
    return b;
}

static int change_mode(Ball *b, int from, int to) { return REQUIRE(b->mode == from), b->mode = to, 0; }
static double next_beat(const Ball *b) { return 0.1 * (b->x[BEATS] + 1); }

/* Does one thing in a round, and says whether it did. */
static bool update(Ball *b) {
    double *x = b->x;
    REQUIRE(b->mode == EVENT && b->time <= next_beat(b));
    if (x[H] <= 0 && x[V] < 0) {
        if (!x[BOUNCES]++) x[FIRST_BOUNCE] = b->time;
        return x[H] = 1e-300, x[V] = -x[V], true;
    }
    if (b->time == next_beat(b)) return x[BEATS]++, true;
    if (b->wants_switch) return b->wants_switch = false, x[SWITCHES]++, true;
    if (x[HIGH] != (x[U] > 5)) return x[HIGH] = !x[HIGH], true;
    return false;
}

static bool ends(const Ball *b) { return b->x[LAST_BEAT] > 0 && b->x[BEATS] == b->x[LAST_BEAT]; }
static bool complete(Ball *b) { return REQUIRE(b->mode == CONTINUOUS), b->wants_switch = !b->x[SWITCHES] && b->x[LAG] > 0.5; }

static int set(Ball *b, const uint32_t *r, size_t n, const double *v) {
    REQUIRE(b->mode <= EVENT);
    for (size_t i = 0; i < n; i++) b->x[r[i]] = v[i];
    return 0;
}

static int get(Ball *b, const uint32_t *r, size_t n, double *v) {
    for (size_t i = 0; i < n; i++) v[i] = b->x[r[i]];
    return 0;
}

static int derivatives(Ball *b, double *d, size_t n) {
    double *x = b->x;
    REQUIRE(n == 3), x[EVALUATIONS]++;
    d[H] = x[V], d[V] = -8, d[LAG] = x[RATE] * (x[U] - x[LAG]) + x[GROWTH] * (1 + x[LAG] * x[LAG]);
    return 0;
}

int FN(ExitInitializationMode)(Ball *b) { return change_mode(b, INITIALISING, EVENT); }
int FN(EnterEventMode)(Ball *b) { return change_mode(b, CONTINUOUS, EVENT); }
int FN(EnterContinuousTimeMode)(Ball *b) { return change_mode(b, EVENT, CONTINUOUS); }
int FN(SetTime)(Ball *b, double time) { return REQUIRE(b->mode == CONTINUOUS), b->time = time, 0; }
int FN(SetContinuousStates)(Ball *b, const double *x, size_t n) { return REQUIRE(b->mode == CONTINUOUS), memcpy(b->x, x, n * sizeof *x), 0; }
int FN(GetContinuousStates)(Ball *b, double *x, size_t n) { return memcpy(x, b->x, n * sizeof *x), 0; }
int FN(GetNominalsOfContinuousStates)(Ball *b, double *x, size_t n) { return REQUIRE(b && n == 3), x[0] = x[1] = x[2] = 1, 0; }
int FN(GetEventIndicators)(Ball *b, double *z, size_t n) { return REQUIRE(n == 2), z[0] = b->x[H], z[1] = b->x[U] - 5, 0; }
int FN(Terminate)(Ball *b) { return REQUIRE(b->mode == EVENT || b->mode == CONTINUOUS), b->mode = TERMINATED, 0; }
void FN(FreeInstance)(Ball *b) { free(b); }

#if FMI == 2
typedef struct { int again, terminate, nominals_changed, states_changed, is_timed; double next; } EventInfo;

Ball *fmi2Instantiate(const char *name, int kind) { return REQUIRE(*name && kind == 0), make(); }
int fmi2SetupExperiment(Ball *b) { return change_mode(b, INSTANTIATED, INSTANTIATED); }
int fmi2EnterInitializationMode(Ball *b) { return change_mode(b, INSTANTIATED, INITIALISING); }
int fmi2SetReal(Ball *b, const uint32_t *r, size_t n, const double *v) { return set(b, r, n, v); }
int fmi2GetReal(Ball *b, const uint32_t *r, size_t n, double *v) { return get(b, r, n, v); }
int fmi2GetDerivatives(Ball *b, double *d, size_t n) { return derivatives(b, d, n); }
int fmi2NewDiscreteStates(Ball *b, EventInfo *info) {
    bool again = update(b);
    return *info = (EventInfo){again, ends(b), 0, again, 1, next_beat(b)}, 0;
}
int fmi2CompletedIntegratorStep(Ball *b, int final, int *event, int *end) { return REQUIRE(final), *event = complete(b), *end = 0; }
#else
Ball *fmi3InstantiateModelExchange(const char *name) { return REQUIRE(*name), make(); }
int fmi3EnterInitializationMode(Ball *b) { return change_mode(b, INSTANTIATED, INITIALISING); }
int fmi3SetFloat64(Ball *b, const uint32_t *r, size_t n, const double *v, size_t m) { return REQUIRE(n == m), set(b, r, n, v); }
int fmi3GetFloat64(Ball *b, const uint32_t *r, size_t n, double *v, size_t m) { return REQUIRE(n == m), get(b, r, n, v); }
int fmi3GetContinuousStateDerivatives(Ball *b, double *d, size_t n) { return derivatives(b, d, n); }
int fmi3UpdateDiscreteStates(Ball *b, bool *again, bool *end, bool *nominals, bool *states, bool *is_timed, double *next) {
    *again = *states = update(b), *end = ends(b), *nominals = false, *is_timed = true, *next = next_beat(b);
    return 0;
}
int fmi3CompletedIntegratorStep(Ball *b, bool final, bool *event, bool *end) { return REQUIRE(final), *event = complete(b), *end = 0; }
#endif
