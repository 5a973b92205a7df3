//! Why a timed automaton or a chart is refused.

ironbird_diagnostic::codes! {
    BAD_AUTOMATON = "IB1301":
        "An automaton needs a location. A guard compares clocks with constant times, joined by `and`; an invariant \
         gives upper bounds only. `on` takes an input and `emit` an output.";
    NONDETERMINISTIC = "IB1302":
        "Two edges of a location can take the same action at the same time, so a test could not know where the system \
         is afterwards. Make their guards exclusive.";
    TIME_LOCK = "IB1303":
        "The automaton can reach a moment at which its invariant lets no more time pass and no output is enabled, so \
         no system could conform to it. Widen the output's guard, or tighten the invariant.";
    CHART_SYNTAX = "IB1304":
        "A test purpose is a message sequence chart in the textual notation of ITU-T Z.120.";
    CHART_UNSUPPORTED = "IB1305":
        "This part of Z.120 has no meaning in a test purpose. Charts may hold instances, messages, actions, timers, \
         time constraints, coregions, and `alt`, `opt`, `par` and bounded `loop`.";
    CHART_MEANING = "IB1306":
        "The chart is well formed but does not fit together or does not fit the automaton: a message has one end, the \
         order of events has a cycle, or the system under test exchanges a message that is none of its actions.";
    INFEASIBLE = "IB1307":
        "The specification cannot do what the chart asks. The message names the first constraint that cannot be met \
         together with those before it.";
    TOO_LARGE = "IB1308":
        "A chart may have 100 instances, 1,000 alternatives of 500 events each, and 2,000 paths through the \
         specification, the squares of whose lengths add up to at most 150,000. A grid or a zone graph may have \
         1,000,000 states. Use zones, a coarser granularity or a smaller chart.";
    WHICH_AUTOMATON = "IB1309":
        "A chart is matched with the automaton that has the name of one of its instances. A chart with one instance \
         also suits a project with one automaton.";
}
