"""Decodes a log with python-can and cantools, and writes the rows of `ironbird convert`: DBC LOG OUT."""

import csv
import sys

import can
import cantools


def main(dbc: str, log: str, out: str) -> None:
    database = cantools.database.load_file(dbc)
    assert isinstance(database, cantools.database.Database)
    messages = {message.frame_id: message for message in database.messages}
    units = {signal.name: signal.unit for message in database.messages for signal in message.signals}
    with open(out, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["time [s]", "channel", "message", "signal", "value", "unit", "label"])
        for frame in can.LogReader(log):
            message, time = messages[frame.arbitration_id], f"{frame.timestamp:.6f}"
            values = message.decode_simple(bytes(frame.data), decode_choices=False)
            writer.writerows(
                (time, frame.channel, message.name, name, value, units[name], "") for name, value in values.items()
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
