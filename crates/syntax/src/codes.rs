//! The diagnostics of the parser.

ironbird_diagnostic::codes! {
    UNEXPECTED = "IB0101": "The text does not follow the grammar here. The message says what could come next.";
    CHARACTER = "IB0102": "This character or symbol is not part of the language. \
        A name with other characters than ASCII letters, digits and `_` goes between backticks.";
    UNCLOSED = "IB0103": "A brace, bracket, string or backticked name is opened and never closed. \
        Strings and backticked names end on the line where they start.";
    RESERVED = "IB0104": "Operator words, `true` and `false` cannot be names. Choose another, or put it between backticks.";
    NUMBER = "IB0105": "The number does not fit its type: an `int` has 64 bits, and a `real` is a finite IEEE double.";
    DURATION = "IB0106": "A duration is a whole number of nanoseconds, and at most about 292 years.";
    ESCAPE = "IB0107": "The escapes in a string are `\\\"`, `\\\\`, `\\n`, `\\r`, `\\t` and `\\u{...}`.";
    CHAINED_COMPARISON = "IB0108": "Comparisons do not chain. Write `a < b and b < c`.";
    LIMIT = "IB0109": "A file holds at most 64 MiB, nests at most 200 deep and chains at most 10,000 operators \
        in one expression. Name the parts of a large expression with `var` or `const`.";
}
