/* FMI 3 arrays: y = gains * u, with as many channels as a structural parameter says. */
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { CHANNELS, GAINS, U, Y, MUTED, MOST = 8 };
typedef struct { double values[Y + 1][2 * MOST]; bool muted[2], configuring; uint64_t channels; } Mixer;

static size_t length(const Mixer *m, uint32_t reference) { return reference == GAINS ? 2 * m->channels : reference == U ? m->channels : 2; }

Mixer *fmi3InstantiateCoSimulation(void) {
    Mixer *m = calloc(1, sizeof *m);
    *m = (Mixer){.values = {[GAINS] = {1, 2, 3, 4, 5, 6}}, .channels = 3};
    return m;
}
int fmi3EnterConfigurationMode(Mixer *m) { return m->configuring = true, 0; }
int fmi3ExitConfigurationMode(Mixer *m) { return m->configuring = false, 0; }
int fmi3SetUInt64(Mixer *m, const uint32_t *r, size_t n, const uint64_t *v, size_t count) {
    return assert(m->configuring && *r == CHANNELS && n == 1 && count == 1 && *v <= MOST), m->channels = *v, 0;
}
int fmi3SetBoolean(Mixer *m, const uint32_t *r, size_t n, const bool *v, size_t count) {
    return assert(*r == MUTED && n == 1 && count == 2), m->muted[0] = v[0], m->muted[1] = v[1], 0;
}
int fmi3SetFloat64(Mixer *m, const uint32_t *r, size_t n, const double *v, size_t count) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < length(m, r[i]); j++) m->values[r[i]][j] = *v++, count--;
    return assert(count == 0), 0;
}
int fmi3GetFloat64(Mixer *m, const uint32_t *r, size_t n, double *v, size_t count) {
    for (size_t row = 0; row < 2; row++) {
        m->values[Y][row] = 0;
        for (size_t j = 0; j < m->channels && !m->muted[row]; j++)
            m->values[Y][row] += m->values[GAINS][row * m->channels + j] * m->values[U][j];
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < length(m, r[i]); j++) *v++ = m->values[r[i]][j], count--;
    return assert(count == 0), 0;
}
int fmi3EnterInitializationMode(void) { return 0; }
int fmi3ExitInitializationMode(void) { return 0; }
int fmi3DoStep(void) { return 0; }
int fmi3Terminate(void) { return 0; }
void fmi3FreeInstance(Mixer *m) { free(m); }
