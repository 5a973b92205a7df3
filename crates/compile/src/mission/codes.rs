//! Why a mission (IB10xx) is refused or questioned.

ironbird_diagnostic::codes! {
    DRAFT = "IB1001":
        "The mission is a draft: it can be listed, but lacks something that it needs to run, such as a system, a \
         route, or an expression for a condition that is still in prose. `ironbird check` lists all that it lacks.";
    UNFINISHED = "IB1002":
        "The mission can run, but a step of its definition looks unfinished: an event changes no signal, or a \
         signal belongs to no element.";
    BAD_REGISTRATION = "IB1003":
        "A path's class is `nominal`, `positive`, `exception`, `negative` or `misuse`. Its `category` is `mission` \
         or `operation`, and its `frequency` a positive number of occurrences per flight.";
    BAD_ROUTE = "IB1004":
        "A route starts with a phase, `follow` or an event. `->` comes after a phase or a single event, `then` after \
         a single event, and `combine` last. `join` and `loop` name a phase of the route that they return to.";
    NO_TEST_POINT = "IB1005":
        "The event cannot occur on this path, or the exclusions leave no case. An event occurs in the phases that \
         it names with `in`, and not before the events that the path names ahead of it.";
    UNREACHABLE = "IB1006":
        "No path flies this phase or has this event, so no case tests it. Add it to a path, or remove it.";
    CUT_SHORT = "IB1007":
        "In some case, an event that follows another comes too late: the flight has ended, has branched, or is in \
         a phase in which the event cannot occur. Such a case is inconclusive. Shorten the delay, or move the events.";
    BAD_ENDING = "IB1008":
        "A phase ends with `for`, `until` or both. `points` cuts its `for` time into equal parts of whole ticks, and \
         `within` limits its `until`. Every segment but the last says when it ends. A `ramp` or `chirp` has a `for` \
         of its own, or ends with a phase of fixed length.";
    OVERRUN = "IB1009":
        "The segments take longer than their phase, which cuts them off. Shorten them, or lengthen the phase.";
    OWNED = "IB1010":
        "A signal that `throughout` writes is written by no phase and no event. The signals of phases and events \
         themselves are written by nothing.";
    TOO_EARLY = "IB1011":
        "A mission's models and `expr` segments run before the system in each tick, so they read what the system \
         computes through `prev`.";
    JUMP = "IB1012":
        "A signal that is declared `continuous` does not jump. A `blend` turns a jump into a transition. Continuity \
         is checked where a segment starts, so it cannot be declared for a signal that `throughout` writes.";
    BAD_SEGMENT = "IB1013":
        "The segment does not suit its signal's type, or its samples are wrong. A table has as many values as times, \
         and its times ascend from zero or later. A recording has a sample in the part that is cut from it.";
    INTERFACE_MISMATCH = "IB1014":
        "The mission's interface disagrees with its system, or a segment drives a signal that is no input of the \
         interface. Mend whichever is out of date.";
    MISSION_TOO_LARGE = "IB1015":
        "A mission has at most 1,000,000 cases and 1,000,000 segments, a phase 10,000 test points, and a pairwise \
         combination 2,000 test points. Segments nest at most 32 deep.";
    BAD_FLY = "IB1401":
        "`fly` names one case of a mission on the same system, as `list` shows it but without swept values. Beside \
         it, a scenario has only `sweep`, `open`, `repeat`, `verifies` and `waives`.";
    BAD_OPEN = "IB1016":
        "An open parameter is a number or a duration, with a range that holds its default. The range is written \
         after `in`, or is the one that the parameter or input is declared with.";
    UNDECLARED_PARAMETER = "IB2110":
        "In a mission, `open` and `sweep` take a parameter or a free input that is declared. A new parameter needs \
         its type: `open level: real in 0..1`, or `param level: real` for a sweep.";
}
