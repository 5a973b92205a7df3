/* The names that FMI 3 gives its types and functions. An FMU's sources expect their importer to declare them.
   A library holds one FMU, so no function takes a prefix. */
#ifndef fmi3Functions_h
#define fmi3Functions_h
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define fmi3Version "3.0"
#define fmi3FullName(name) name
#define fmi3False false
#define fmi3True true
#define fmi3ClockInactive false
#define fmi3ClockActive true
#ifndef FMI3_Export
#define FMI3_Export
#endif

typedef void *fmi3Instance, *fmi3InstanceEnvironment, *fmi3FMUState;
typedef bool fmi3Boolean, fmi3Clock;
typedef char fmi3Char;
typedef uint8_t fmi3Byte;
typedef uint32_t fmi3ValueReference;
typedef float fmi3Float32;
typedef double fmi3Float64;
typedef const char *fmi3String;
typedef const uint8_t *fmi3Binary;
typedef enum { fmi3OK, fmi3Warning, fmi3Discard, fmi3Error, fmi3Fatal } fmi3Status;
typedef enum { fmi3Independent, fmi3Constant, fmi3Fixed, fmi3Tunable, fmi3Discrete, fmi3Dependent } fmi3DependencyKind;
typedef enum { fmi3IntervalNotYetKnown, fmi3IntervalUnchanged, fmi3IntervalChanged } fmi3IntervalQualifier;
typedef void (*fmi3LogMessageCallback)(void *, fmi3Status, fmi3String, fmi3String), (*fmi3ClockUpdateCallback)(void *),
    (*fmi3IntermediateUpdateCallback)(void *, double, bool, bool, bool, bool, bool *, double *),
    (*fmi3LockPreemptionCallback)(void), (*fmi3UnlockPreemptionCallback)(void);

#define IB_DECLARE(result, name, ...) typedef result name##TYPE(__VA_ARGS__); name##TYPE name;
#define IB_MAKE(kind, ...) \
    IB_DECLARE(void *, fmi3Instantiate##kind, fmi3String, fmi3String, fmi3String, bool, bool, __VA_ARGS__)
#define IB_CALL(name, ...) IB_DECLARE(fmi3Status, fmi3##name, void *, ##__VA_ARGS__)
#define IB_CHOSEN const uint32_t *, size_t
#define IB_ACCESS(name) \
    IB_CALL(Get##name, IB_CHOSEN, fmi3##name *, size_t) IB_CALL(Set##name, IB_CHOSEN, const fmi3##name *, size_t)
#define IB_INTEGERS(bits) \
    typedef int##bits##_t fmi3Int##bits; typedef uint##bits##_t fmi3UInt##bits; \
    IB_ACCESS(Int##bits) IB_ACCESS(UInt##bits)
#define IB_TIMING(name, ...) \
    IB_CALL(Get##name##Decimal, IB_CHOSEN, double *, ##__VA_ARGS__) \
    IB_CALL(Get##name##Fraction, IB_CHOSEN, uint64_t *, uint64_t *, ##__VA_ARGS__) \
    IB_CALL(Set##name##Decimal, IB_CHOSEN, const double *) \
    IB_CALL(Set##name##Fraction, IB_CHOSEN, const uint64_t *, const uint64_t *)

IB_DECLARE(fmi3String, fmi3GetVersion, void) IB_DECLARE(void, fmi3FreeInstance, void *)
IB_MAKE(ModelExchange, void *, fmi3LogMessageCallback)
IB_MAKE(CoSimulation, bool, bool, IB_CHOSEN, void *, fmi3LogMessageCallback, fmi3IntermediateUpdateCallback)
IB_MAKE(ScheduledExecution, void *, fmi3LogMessageCallback, fmi3ClockUpdateCallback, fmi3LockPreemptionCallback,
        fmi3UnlockPreemptionCallback)
IB_INTEGERS(8) IB_INTEGERS(16) IB_INTEGERS(32) IB_INTEGERS(64)
IB_ACCESS(Float32) IB_ACCESS(Float64) IB_ACCESS(Boolean) IB_ACCESS(String)
IB_TIMING(Interval, fmi3IntervalQualifier *) IB_TIMING(Shift)
IB_CALL(GetClock, IB_CHOSEN, bool *) IB_CALL(SetClock, IB_CHOSEN, const bool *)
IB_CALL(GetBinary, IB_CHOSEN, size_t *, fmi3Binary *, size_t)
IB_CALL(SetBinary, IB_CHOSEN, const size_t *, const fmi3Binary *, size_t)
IB_CALL(EnterConfigurationMode) IB_CALL(ExitConfigurationMode) IB_CALL(ExitInitializationMode) IB_CALL(EnterStepMode)
IB_CALL(EnterEventMode) IB_CALL(EnterContinuousTimeMode) IB_CALL(EvaluateDiscreteStates) IB_CALL(Terminate) IB_CALL(Reset)
IB_CALL(SetDebugLogging, bool, size_t, const fmi3String *)
IB_CALL(EnterInitializationMode, bool, double, double, bool, double)
IB_CALL(DoStep, double, double, bool, bool *, bool *, bool *, double *) IB_CALL(ActivateModelPartition, uint32_t, double)
IB_CALL(SetTime, double) IB_CALL(SetContinuousStates, const double *, size_t)
IB_CALL(GetContinuousStates, double *, size_t) IB_CALL(GetNominalsOfContinuousStates, double *, size_t)
IB_CALL(GetContinuousStateDerivatives, double *, size_t) IB_CALL(GetEventIndicators, double *, size_t)
IB_CALL(GetNumberOfContinuousStates, size_t *) IB_CALL(GetNumberOfEventIndicators, size_t *)
IB_CALL(UpdateDiscreteStates, bool *, bool *, bool *, bool *, bool *, double *)
IB_CALL(CompletedIntegratorStep, bool, bool *, bool *)
IB_CALL(GetDirectionalDerivative, IB_CHOSEN, IB_CHOSEN, const double *, size_t, double *, size_t)
IB_CALL(GetAdjointDerivative, IB_CHOSEN, IB_CHOSEN, const double *, size_t, double *, size_t)
IB_CALL(GetOutputDerivatives, IB_CHOSEN, const int32_t *, double *, size_t)
IB_CALL(GetNumberOfVariableDependencies, uint32_t, size_t *)
IB_CALL(GetVariableDependencies, uint32_t, size_t *, uint32_t *, size_t *, fmi3DependencyKind *, size_t)
IB_CALL(GetFMUState, void **) IB_CALL(SetFMUState, void *) IB_CALL(FreeFMUState, void **)
IB_CALL(SerializedFMUStateSize, void *, size_t *) IB_CALL(SerializeFMUState, void *, uint8_t *, size_t)
IB_CALL(DeserializeFMUState, const uint8_t *, size_t, void **)
#endif
