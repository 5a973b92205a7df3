/* An FMU that echoes every type, misbehaves on request, and aborts when its importer breaks the standard.
   Build it with -DFMI=2 or -DFMI=3, and without -lm: like many real FMUs, it leaves libm to its host. */
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OK, WARNING, DISCARD, ERROR, FATAL };
/* Value references. From ECHOES on, each even one is an input and the next is its echo. */
enum { U, Y, K, OFFSET, X, STEP_START, COSINE, TOLERANCE, TROUBLE, TROUBLE_AT_START, TROUBLE_AT_END, INSTANCES,
       RESOURCE, PARAMETERS_SET, SIZE, MODE_BEFORE, INPUTS_SET, ECHOES = 20, GEAR = 20, BIG = 40,
       COUNT = 42, LABEL = 50, TEXT_IN = 54 };
enum { NONE, CRASH, HANG, ERR, DIE, EXIT, PRINT, END, END_MID_STEP, GIVE_UP, NOT_A_NUMBER, INFINITE, WARN, CHATTER,
       BAD_GEAR, TOO_BIG, LITTER, FLOOD };
enum { INSTANTIATED, CONFIGURING, INITIALISING, STEPPING, ENDED, TERMINATED, FAILED };

typedef struct {
    void (*log)(void *, const char *, int, const char *, const char *, ...);
    void *(*allocate)(size_t, size_t);
    void (*release)(void *);
    void *step_finished, *environment;
} Callbacks2;
typedef void Log3(void *, int, const char *, const char *);

typedef struct {
    double real[COUNT], reached;
    int64_t whole[COUNT];
    char label[64], text[64], joined[128];
    int mode;
    bool logging, wants_end;
    const Callbacks2 *callbacks; /* The importer's own, not a copy. */
    Log3 *log;
    void *environment;
} Probe;

static int instances;
static bool dead;

#define REQUIRE(condition) ((condition) && !dead ? (void)0 : (fputs("probe: " #condition "\n", stderr), abort()))

void defined_nowhere(void);
void never_called(void) { defined_nowhere(); }

static int say(Probe *p, int status, const char *text) {
#if FMI == 2
    p->callbacks->log(p->callbacks->environment, "", status, "", "%s at #r%d# ##%.1f", text, Y, 1.5);
#else
    p->log(p->environment, status, "", text);
#endif
    if (status == ERROR) p->mode = FAILED;
    dead = status == FATAL;
    return status;
}

static void litter(void) {
    char folder[4096];
    FILE *file = fopen("litter.txt", "w");
    fprintf(file, "%d", (int)getpid()), fclose(file);
    printf("working in %s\n", getcwd(folder, sizeof folder));
}

static int misbehave(Probe *p, int64_t trouble) {
    char line[64];
    switch (trouble) {
    case CRASH: raise(SIGSEGV), raise(SIGSEGV); break; /* The host may have a one-shot handler. */
    case HANG: for (;;) pause();
    case ERR: return say(p, ERROR, "the pump is dry");
    case DIE: return say(p, FATAL, "all is lost");
    case EXIT: exit(0);
    case PRINT: printf("noise from the FMU %d\n", getchar()), fflush(stdout); break;
    case GIVE_UP: return say(p, DISCARD, "no convergence");
    case NOT_A_NUMBER: p->real[Y] = NAN; break;
    case INFINITE: p->real[Y] = -INFINITY; break;
    case WARN: return say(p, WARNING, "running hot");
    case CHATTER: for (int i = 0; i < 1000; i++) sprintf(line, "line %d", i), say(p, WARNING, line); break;
    case BAD_GEAR: p->whole[GEAR + 1] = 6; break;
    case LITTER: litter(); break;
    case FLOOD: for (int i = 0; i < 200000; i++) printf("printed line %d\n", i); break;
    case TOO_BIG: p->whole[BIG + 1] = -1; break;
    }
    return OK;
}

static void compute(Probe *p) {
    p->real[Y] = p->real[K] * p->real[U] + p->real[OFFSET];
    p->real[COSINE] = cos(p->real[U]);
    for (int i = ECHOES; i < COUNT; i += 2) p->real[i + 1] = p->real[i], p->whole[i + 1] = p->whole[i];
}

static Probe *fill(Probe *p, const char *token, const char *number_file) {
    FILE *file = fopen(number_file, "r");
    int number = -1;
    REQUIRE(p);
    if (file) REQUIRE(fscanf(file, "%d", &number) == 1), fclose(file);
    if (strcmp(token, "{probe}")) return free(p), NULL;
    strcpy(p->label, "x");
    p->real[K] = 2, p->whole[GEAR] = 5, p->whole[SIZE] = 3;
    p->whole[RESOURCE] = number, p->whole[INSTANCES] = ++instances;
    return p;
}

static int change_mode(Probe *p, int from, int to) { return REQUIRE(p->mode == from), p->mode = to, OK; }

static int initialise(Probe *p) {
    change_mode(p, INITIALISING, STEPPING);
    if (p->logging) say(p, OK, "a debug message");
    compute(p);
    return misbehave(p, p->whole[TROUBLE_AT_START]);
}

static int step(Probe *p, double time, double size) {
    REQUIRE(p->mode == STEPPING && fabs(time - p->reached) < 1e-9);
    p->real[STEP_START] = time, p->real[X] += size * p->real[U];
    p->reached = time + (p->whole[TROUBLE] == END_MID_STEP ? size / 2 : size);
    p->wants_end = p->whole[TROUBLE] == END || p->whole[TROUBLE] == END_MID_STEP;
    if (p->wants_end) p->mode = ENDED;
    compute(p);
    return misbehave(p, p->whole[TROUBLE]);
}

static int terminate(Probe *p) {
    REQUIRE(p->mode == STEPPING || p->mode == ENDED);
    p->mode = TERMINATED;
    return misbehave(p, p->whole[TROUBLE_AT_END]);
}

static void permit_set(Probe *p, uint32_t reference) {
    bool input = reference == U || reference == TROUBLE || (reference >= ECHOES && reference % 2 == 0);
    if (input) REQUIRE(p->mode == INITIALISING || p->mode == STEPPING);
    else if (reference == SIZE) REQUIRE(p->mode == CONFIGURING);
    else REQUIRE(p->mode == INSTANTIATED || (reference == OFFSET && p->mode == STEPPING));
    p->whole[PARAMETERS_SET] += !input, p->whole[INPUTS_SET] += input;
}

static int set_text(Probe *p, const uint32_t *r, size_t n, const char *const *v) {
    for (size_t i = 0; i < n; i++) snprintf(r[i] == TEXT_IN ? p->text : p->label, sizeof p->text, "%s", v[i]);
    return OK;
}

static int get_text(Probe *p, size_t n, const char **v) {
    return REQUIRE(n == 1), sprintf(p->joined, "%s%s", p->label, p->text), *v = p->joined, OK;
}

#define SET(store) { REQUIRE(n > 0); for (size_t i = 0; i < n; i++) permit_set(p, r[i]), p->store[r[i]] = v[i]; return OK; }
#define GET(store) { REQUIRE(n > 0 && p->mode != FAILED); for (size_t i = 0; i < n; i++) v[i] = p->store[r[i]]; return OK; }

#if FMI == 2
#define ACCESS(Name, Type, store) \
    int fmi2Set##Name(Probe *p, const uint32_t *r, size_t n, const Type *v) SET(store) \
    int fmi2Get##Name(Probe *p, const uint32_t *r, size_t n, Type *v) GET(store)
ACCESS(Real, double, real) ACCESS(Integer, int, whole) ACCESS(Boolean, int, whole)
int fmi2SetString(Probe *p, const uint32_t *r, size_t n, const char *const *v) { return set_text(p, r, n, v); }
int fmi2GetString(Probe *p, const uint32_t *r, size_t n, const char **v) { return (void)r, get_text(p, n, v); }

Probe *fmi2Instantiate(const char *name, int kind, const char *guid, const char *uri, const Callbacks2 *callbacks,
                       int visible, int logging) {
    char path[4096], *end = path;
    REQUIRE(*name && kind == 1 && !visible && !strncmp(uri, "file:///", 8) && !strchr(uri, ' '));
    for (uri += 7; *uri; uri++, end++) {
        *end = *uri;
        if (*uri == '%') sscanf(uri + 1, "%2hhx", (unsigned char *)end), uri += 2;
    }
    strcpy(end, "/number.txt");
    Probe *p = callbacks->allocate(1, sizeof *p);
    p->callbacks = callbacks, p->logging = logging;
    return fill(p, guid, path);
}
int fmi2SetupExperiment(Probe *p, int has_tolerance, double tolerance, double start, int has_stop, double stop) {
    REQUIRE(start == 0 && (!has_stop || stop > 0));
    return p->real[TOLERANCE] = has_tolerance ? tolerance : 0, OK;
}
int fmi2EnterInitializationMode(Probe *p) { return change_mode(p, INSTANTIATED, INITIALISING); }
int fmi2ExitInitializationMode(Probe *p) { return initialise(p); }
int fmi2DoStep(Probe *p, double time, double size, int no_going_back) {
    int status = step(p, time, size);
    return (void)no_going_back, p->wants_end ? DISCARD : status;
}
int fmi2GetBooleanStatus(Probe *p, int kind, int *value) { return REQUIRE(kind == 3), *value = p->wants_end, OK; }
int fmi2GetRealStatus(Probe *p, int kind, double *value) { return REQUIRE(kind == 2), *value = p->reached, OK; }
int fmi2Terminate(Probe *p) { return terminate(p); }
void fmi2FreeInstance(Probe *p) { REQUIRE(p), p->callbacks->release(p); }

#else
#define ACCESS(Name, Type, store) \
    int fmi3Set##Name(Probe *p, const uint32_t *r, size_t n, const Type *v, size_t m) { REQUIRE(n == m); SET(store) } \
    int fmi3Get##Name(Probe *p, const uint32_t *r, size_t n, Type *v, size_t m) { REQUIRE(n == m); GET(store) }
ACCESS(Float64, double, real) ACCESS(Float32, float, real) ACCESS(Boolean, bool, whole)
ACCESS(Int8, int8_t, whole) ACCESS(Int16, int16_t, whole) ACCESS(Int32, int32_t, whole) ACCESS(Int64, int64_t, whole)
ACCESS(UInt8, uint8_t, whole) ACCESS(UInt16, uint16_t, whole) ACCESS(UInt32, uint32_t, whole) ACCESS(UInt64, uint64_t, whole)
int fmi3SetString(Probe *p, const uint32_t *r, size_t n, const char *const *v, size_t m) { return REQUIRE(n == m), set_text(p, r, n, v); }
int fmi3GetString(Probe *p, const uint32_t *r, size_t n, const char **v, size_t m) { return REQUIRE(r && n == m), get_text(p, n, v); }

Probe *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources, bool visible, bool logging,
                                   bool event_mode, bool early_return, const uint32_t *intermediate, size_t n,
                                   void *environment, Log3 *log, void *update) {
    char path[4096];
    REQUIRE(*name && !visible && !event_mode && !early_return && !intermediate && !n && !update);
    snprintf(path, sizeof path, "%snumber.txt", resources);
    Probe *p = calloc(1, sizeof *p);
    p->log = log, p->environment = environment, p->logging = logging;
    return fill(p, token, path);
}
int fmi3EnterConfigurationMode(Probe *p) {
    REQUIRE(p->mode == INSTANTIATED || p->mode == STEPPING);
    return p->whole[MODE_BEFORE] = p->mode, p->mode = CONFIGURING, OK;
}
int fmi3ExitConfigurationMode(Probe *p) { return change_mode(p, CONFIGURING, (int)p->whole[MODE_BEFORE]); }
int fmi3EnterInitializationMode(Probe *p, bool has_tolerance, double tolerance, double start, bool has_stop, double stop) {
    REQUIRE(start == 0 && (!has_stop || stop > 0));
    p->real[TOLERANCE] = has_tolerance ? tolerance : 0;
    return change_mode(p, INSTANTIATED, INITIALISING);
}
int fmi3ExitInitializationMode(Probe *p) { return initialise(p); }
int fmi3DoStep(Probe *p, double time, double size, bool no_going_back, bool *event, bool *end, bool *early, double *reached) {
    int status = step(p, time, size);
    *event = *early = false, *end = p->wants_end, *reached = p->reached;
    return (void)no_going_back, status;
}
int fmi3Terminate(Probe *p) { return terminate(p); }
void fmi3FreeInstance(Probe *p) { REQUIRE(p), free(p); }
#endif
