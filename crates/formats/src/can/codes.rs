//! Why a DBC file or a log of frames is refused.

ironbird_diagnostic::codes! {
    BAD_DBC = "IB1801":
        "The DBC file breaks the format, or contradicts itself. An id above 0x7FF needs bit 31 set, which marks it as \
         extended. No two messages share a name or an id, and every multiplexed signal has one multiplexer.";
    DOUBTFUL_DBC = "IB1802":
        "A signal that lies outside its message is left out, and a start value that does not fit its signal counts \
         as 0. The rest of the DBC file is used.";
    BAD_LOG = "IB1803":
        "A log of frames is in Vector's ASC format, or in candump's with times (`-l`, `-L` or `-ta`). A line that \
         is damaged or cut short is refused, since it may have been the frame that matters. Mend or remove it.";
    NO_DBC = "IB1804":
        "Frames become signals through a DBC file: that of the system's `dbc` part, or one given with `--dbc`.";
    AMBIGUOUS_FRAME = "IB1805":
        "A message comes on several channels, or several DBC files have its id, and ironbird does not guess. \
         `--channel BUS=CHANNEL` gives a bus its channel. BUS is a `dbc` part, or a DBC file's name without `.dbc`.";
    DOUBTFUL_FRAMES = "IB1806":
        "A frame that is shorter than its message, or whose id is in no DBC, gives no values. A requirement that \
         reads a signal of a short frame, or one that no frame carries, can fail but is otherwise inconclusive.";
    BAD_CONVERSION = "IB1807":
        "`convert` writes a log of frames as `.log` for candump, as `.asc` for Vector's tools, or through a DBC as \
         `.csv`. `--dbc`, `--channel` and `--signal` belong to CSV.";
}
