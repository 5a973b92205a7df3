//! The codes of the workbench and its API.

ironbird_diagnostic::codes! {
    CANNOT_SERVE = "IB1501": "The workbench cannot start. Choose another `--port`, or mend IRONBIRD_TOKEN.";
    NO_TOKEN = "IB1502": "The request lacks the server's token. Open the link that `ironbird serve` printed, or send \
        `Authorization: Bearer TOKEN`.";
    FOREIGN_REQUEST = "IB1503": "The request's Host or Origin is not the server's own. Use the address that \
        `ironbird serve` printed; through a tunnel, keep its port.";
    BAD_REQUEST = "IB1504": "The request is not as `/api/openapi.json` describes it.";
    NOT_FOUND = "IB1505": "The request names something that the server does not have.";
    OUTSIDE_PROJECT = "IB1506": "Only `.ib` files inside the project can be edited. Give a relative path with `/`, \
        which passes through no hidden folder and no link that leads outside.";
    CONFLICT = "IB1507": "The file has changed on disk since the draft was begun, so nothing was saved. Read it again, \
        and save with its new hash.";
    BUSY = "IB1508": "The server does one run or generation, and one command of the debugger, at a time. \
        Wait for it, or cancel it.";
    NO_TRACE = "IB1509": "The case's trace cannot be shown. `ironbird run --trace` writes every trace.";
    NOT_DEBUGGING = "IB1510": "No case is being debugged. `POST /api/debugger` starts with one.";
}
