/* The names that FMI 2 gives its types and functions. An FMU's sources expect their importer to declare them.
   A library holds one FMU, so no function takes a prefix. */
#ifndef fmi2Functions_h
#define fmi2Functions_h
#include <stddef.h>
#include <stdlib.h>

#define fmi2Version "2.0"
#define fmi2TypesPlatform "default"
#define fmi2FullName(name) name
#define fmi2False 0
#define fmi2True 1
#ifndef FMI2_Export
#define FMI2_Export
#endif

typedef void *fmi2Component, *fmi2ComponentEnvironment, *fmi2FMUstate;
typedef char fmi2Byte, fmi2Char;
typedef int fmi2Boolean, fmi2Integer;
typedef unsigned fmi2ValueReference;
typedef double fmi2Real;
typedef const char *fmi2String;
typedef enum { fmi2OK, fmi2Warning, fmi2Discard, fmi2Error, fmi2Fatal, fmi2Pending } fmi2Status;
typedef enum { fmi2DoStepStatus, fmi2PendingStatus, fmi2LastSuccessfulTime, fmi2Terminated } fmi2StatusKind;
typedef enum { fmi2ModelExchange, fmi2CoSimulation } fmi2Type;
typedef void (*fmi2CallbackLogger)(void *, fmi2String, fmi2Status, fmi2String, fmi2String, ...);
typedef void *(*fmi2CallbackAllocateMemory)(size_t, size_t);
typedef void (*fmi2CallbackFreeMemory)(void *), (*fmi2StepFinished)(void *, fmi2Status);
typedef struct {
    fmi2CallbackLogger logger;
    fmi2CallbackAllocateMemory allocateMemory;
    fmi2CallbackFreeMemory freeMemory;
    fmi2StepFinished stepFinished;
    void *componentEnvironment;
} fmi2CallbackFunctions;
typedef struct {
    int newDiscreteStatesNeeded, terminateSimulation, nominalsOfContinuousStatesChanged,
        valuesOfContinuousStatesChanged, nextEventTimeDefined;
    double nextEventTime;
} fmi2EventInfo;

#define IB_DECLARE(result, name, ...) typedef result name##TYPE(__VA_ARGS__); name##TYPE name;
#define IB_CALL(name, ...) IB_DECLARE(fmi2Status, fmi2##name, void *, ##__VA_ARGS__)
#define IB_CHOSEN const unsigned *, size_t
#define IB_ACCESS(name) \
    IB_CALL(Get##name, IB_CHOSEN, fmi2##name *) IB_CALL(Set##name, IB_CHOSEN, const fmi2##name *) \
    IB_CALL(Get##name##Status, fmi2StatusKind, fmi2##name *)

IB_DECLARE(fmi2String, fmi2GetVersion, void) IB_DECLARE(fmi2String, fmi2GetTypesPlatform, void)
IB_DECLARE(void *, fmi2Instantiate, fmi2String, fmi2Type, fmi2String, fmi2String, const fmi2CallbackFunctions *, int, int)
IB_DECLARE(void, fmi2FreeInstance, void *)
IB_ACCESS(Real) IB_ACCESS(Integer) IB_ACCESS(Boolean) IB_ACCESS(String)
IB_CALL(EnterInitializationMode) IB_CALL(ExitInitializationMode) IB_CALL(EnterEventMode)
IB_CALL(EnterContinuousTimeMode) IB_CALL(CancelStep) IB_CALL(Terminate) IB_CALL(Reset)
IB_CALL(SetDebugLogging, int, size_t, const fmi2String *)
IB_CALL(SetupExperiment, int, double, double, int, double)
IB_CALL(DoStep, double, double, int) IB_CALL(GetStatus, fmi2StatusKind, fmi2Status *)
IB_CALL(SetTime, double) IB_CALL(SetContinuousStates, const double *, size_t)
IB_CALL(GetContinuousStates, double *, size_t) IB_CALL(GetNominalsOfContinuousStates, double *, size_t)
IB_CALL(GetDerivatives, double *, size_t) IB_CALL(GetEventIndicators, double *, size_t)
IB_CALL(NewDiscreteStates, fmi2EventInfo *) IB_CALL(CompletedIntegratorStep, int, int *, int *)
IB_CALL(GetDirectionalDerivative, IB_CHOSEN, IB_CHOSEN, const double *, double *)
IB_CALL(SetRealInputDerivatives, IB_CHOSEN, const int *, const double *)
IB_CALL(GetRealOutputDerivatives, IB_CHOSEN, const int *, double *)
IB_CALL(GetFMUstate, void **) IB_CALL(SetFMUstate, void *) IB_CALL(FreeFMUstate, void **)
IB_CALL(SerializedFMUstateSize, void *, size_t *) IB_CALL(SerializeFMUstate, void *, char *, size_t)
IB_CALL(DeSerializeFMUstate, const char *, size_t, void **)
#endif
