//! Why a phase, a call, a channel or a step on a part or a recording is refused or questioned.

ironbird_diagnostic::codes! {
    BAD_PHASE = "IB1901":
        "A scenario has at most one `setup`, ahead of its other steps, and one `teardown`, after them. \
         Neither holds the other, or a step that speaks of the whole scenario, such as `sweep` or `verifies`.";
    BAD_CALL = "IB1902":
        "`call` names a scenario of the same system, and gives each parameter that has no default a value by name. \
         A parameter is a single value.";
    RECURSION = "IB1903":
        "A scenario calls itself, directly or through others. A call is written out in place, so this would never end.";
    TOO_MANY_CALLS = "IB1904":
        "Calls nest at most 32 deep, and add at most 1,000,000 steps to the scenarios of a system.";
    NOT_CALLABLE = "IB1905":
        "A call is part of one case, so the called scenario cannot bring cases or figures of its own: it has no `fly` \
         and no `measure`, and it sweeps or opens only its own parameters.";
    NEVER_RUNS = "IB1906":
        "A scenario with a parameter that has neither a default nor a sweep runs only where it is called, \
         or in a campaign that sweeps that parameter.";
    NO_REASON = "IB1907":
        "A waiver sets a requirement aside, so the evidence must say why. Write the reason after `because`.";
}
