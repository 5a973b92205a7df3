/* FMI 2's logger takes printf arguments, and stable Rust cannot define such a function. */
#include <stdarg.h>
#include <stdio.h>

typedef void Sink(void *environment, int status, const char *category, const char *message);
typedef void Logger(void *environment, const char *instance, int status, const char *category, const char *format, ...);

static Sink *sink;

static void logger(void *environment, const char *instance, int status, const char *category, const char *format, ...) {
    char message[4096] = "";
    va_list arguments;
    (void)instance;
    if (!format) return;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    message[sizeof message - 1] = 0;
    sink(environment, status, category, message);
}

Logger *ironbird_fmi2_logger(Sink *destination) {
    if (!sink) sink = destination;
    return logger;
}
