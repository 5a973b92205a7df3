"""Scenarios that pass only if the restbus encodes and decodes as cantools does."""


def is_plain(signal):
    return not signal.is_float and (signal.scale, signal.offset) == (1, 0)


def literal(signal, value):
    is_bool = is_plain(signal) and signal.length == 1 and not signal.is_signed and not signal.is_multiplexer
    return str(bool(value)).lower() if is_bool else repr(value)


def random_value(signal, rng):
    """Within the signal's limits, and mostly between two raw values; now and then just halfway."""
    has_limits = signal.minimum is not None and signal.maximum is not None and signal.minimum < signal.maximum
    if signal.is_float:
        return rng.uniform(signal.minimum / 2, signal.maximum / 2) if has_limits else rng.uniform(-1e6, 1e6)
    bits = min(signal.length - signal.is_signed, 63 if is_plain(signal) else 50)
    low, high = -(2**bits) * signal.is_signed, 2**bits - 1
    if has_limits:
        ends = sorted((limit - signal.offset) / signal.scale for limit in (signal.minimum, signal.maximum))
        low, high = int(max(low, -(-ends[0] // 1))), int(min(high, ends[1] // 1))
    if low > high:
        return None
    raw = rng.randint(low, high)
    if is_plain(signal):
        return raw
    between = rng.choice([0.5, rng.random()]) if raw < high else 0
    return (raw + between) * signal.scale + signal.offset


def random_values(message, tree, rng):
    values = {}
    for node in tree:
        if isinstance(node, str):
            values[node] = random_value(message.get_signal_by_name(node), rng)
            continue
        for name, pages in node.items():
            signal = message.get_signal_by_name(name)
            page = rng.choice(sorted(pages)) if pages else 0
            values |= {name: page * signal.scale + signal.offset} | random_values(message, pages.get(page, []), rng)
    return values


def frame_steps(message, rng):
    values = random_values(message, message.signal_tree, rng)
    if None in values.values():
        return ""
    data = message.encode(values, strict=False)

    def pairs(values):
        for name, value in values.items():
            yield f"can.`{message.name}`.`{name}`", literal(message.get_signal_by_name(name), value)

    return (
        "".join(f"  set {name} = {value}\n" for name, value in pairs(values))
        + f"  run 1 tick\n  check can.`{message.name}`.bytes == {list(data)}\n"
        + "".join(f"  check {name} == {value}\n" for name, value in pairs(message.decode(data, decode_choices=False)))
    )


def agreement(database, path, rng, count, is_usable=lambda message: True):
    """A project with a scenario for each message, and how many frames they check."""
    source, arguments, frames = "", "", 0
    for message in filter(is_usable, database.messages):
        steps = [frame for frame in (frame_steps(message, rng) for _ in range(count)) if frame]
        if steps:
            source += f'scenario "{message.name}" {{\n  run 1 h\n{"".join(steps)}}}\n'
            arguments += f", `{message.name}`.every = 1 h"
            frames += len(steps)
    return f'system Bus {{\n  tick 1 h\n  part can: dbc("{path}"{arguments})\n}}\n{source}', frames
