//! Why a bus, or a use of it, is refused.

ironbird_diagnostic::codes! {
    BAD_BUS = "IB1701":
        "`dbc` takes the path of a DBC file, and then `every = 10 ms` for the messages without a cycle time, \
         `Message.every = 20 ms`, and what signals are for: `Message.Signal = counter`, `pages`, `xor`, `sum`, \
         `crc8_j1850`, `crc8_j1850_zero` or `crc8_autosar`. A bus is a part of a system, and not of a mission.";
    UNFIT_SIGNAL = "IB1702":
        "A counter, a checksum or a rotating multiplexer is in every frame of its message. A counter is unsigned, a \
         checksum is one whole byte, and a message has at most one of each. `counter_ok`, `checksum_ok` and the \
         faults that spoil them need theirs declared among the arguments of `dbc`.";
    UNSUPPORTED = "IB1703":
        "A message that is used fits one frame of at most 64 bytes. A signal that is used has a factor other than 0, \
         and a start value that its type holds. The bits of any other signal are in the message's `bytes`.";
    CONTESTED_BITS = "IB1704":
        "Each bit of a frame has one source. A message is given either as `bytes` or by its signals, and of two \
         signals that overlap only one may be written.";
    CYCLE_TOO_SHORT = "IB1705":
        "A tick carries at most one frame of each message. Shorten the tick, or give the message a longer cycle with \
         `Message.every = 10 ms`.";
    BAD_FRAME_FAULT = "IB1706":
        "`drop`, `delay`, `wrong_counter` and `wrong_checksum` act on a message of a bus, and `silent` on a node that \
         sends some message. The other operators act on signals.";
    BAD_REPLAY = "IB1707":
        "A frame log is replayed onto a bus whose DBC knows some of its frames, with their lengths. A message keeps \
         to one channel, and a tick carries at most one frame of it.";
    NO_BUS = "IB1708": "`--frames` writes the frames of the parts that are made with `dbc(...)`, and needs one.";
}
