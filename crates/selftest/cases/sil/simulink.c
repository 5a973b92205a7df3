#include "simulink.h"

ExtU rtU;
ExtY rtY;
static real_T count;

void ctrl_initialize(void) { rtY.fast = 100; }
void ctrl_step0(void) { rtY.fast += rtP.gain * rtU.u + count++; }
void ctrl_step1(void) { rtY.slow += 1; }
