#include "simulink.h"

P rtP = {9};
/* Not the `count` of the other file. */
static real_T count;
static int rare;

static void background(void) { rare += (int)++count; }
