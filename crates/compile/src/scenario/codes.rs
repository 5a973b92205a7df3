//! Why a phase, a call, a channel or a step on a part or a recording is refused or questioned.

ironbird_diagnostic::codes! {
    BAD_PHASE = "IB1901":
        "A scenario has at most one `setup`, ahead of its other steps, and one `teardown`, after them. \
         Neither holds the other, or a step that speaks of the whole scenario, such as `sweep` or `verifies`.";
    BAD_CALL = "IB1902":
        "`call` names a scenario of the same system, and gives each parameter that has no default a value by name. \
         A parameter is a single value, and has a past only if it is given a constant or a swept name.";
    RECURSION = "IB1903":
        "A scenario calls itself, directly or through others. A call is written out in place, so this would never end.";
    TOO_MANY_CALLS = "IB1904":
        "Calls nest at most 32 deep, and add at most 1,000,000 steps to the scenarios of a system.";
    NOT_CALLABLE = "IB1905":
        "A call is part of one case, so the called scenario cannot bring cases or figures of its own: it has no `fly` \
         and no `measure`, and it sweeps or opens only its own parameters.";
    NEVER_RUNS = "IB1906":
        "A scenario with a parameter that has neither a default nor a sweep runs only where it is called, \
         or in a campaign that sweeps that parameter. One that says `helper` runs only where it is called.";
    NO_REASON = "IB1907":
        "A waiver sets a requirement aside, so the evidence must say why. Write the reason after `because`.";
    BAD_CHANNEL = "IB1908":
        "A system declares a channel with the one signal that it stands for, and `profile sil` may map it to another. \
         A user channel has a type instead, and is not mapped.";
    CHANNEL_MISMATCH = "IB1909":
        "A channel has the same type and unit in every profile, so that a step means the same in each.";
    BAD_PART_STEP = "IB1910":
        "`stop`, `start` and `reset` take a part of the system.";
    NOT_STOPPED = "IB1911":
        "`start` lets a part go on after an earlier `stop`. Here there is none.";
    BAD_RECORD = "IB1912":
        "`record` takes channels, signals and machines, and a name that is safe as that of a file.";
    BAD_REPLAY = "IB1913":
        "A replay needs a sample of each input that it drives, and finite values. \
         It makes at most 10,000,000 changes. A column that nearly names an input has to be listed, or left out, in braces.";
    NO_TICK_FOLLOWS = "IB1914":
        "`record` and `replay` run no tick themselves. They go on while the steps after them do.";
    REPLAY_IS_CUT = "IB1915":
        "The steps after this `replay` end before its recording does, so the rest of that is never played. \
         If that is meant, choose the stretch with `to`.";
}
