// Runs each signal's segments one after another. What varies from tick to tick is a formula in `stimulate`, which
// reads the registers that are set here.

/* global signals, TICK, now, pending, visit, generators, timer, isOver, isEndless */
/* exported conduct, play */

var players = {};
var noiseState = 1;

function steer(signal, registers) {
  Object.keys(generators[signal] ? registers : {}).forEach(function (name) {
    signals[generators[signal][name]] = registers[name];
  });
}

function play(profile) {
  stop(profile.signal);
  players[profile.signal] = { signal: profile.signal, rest: profile.segments.slice(), segment: null };
}

function stop(signal) {
  steer(signal, { Formula: 0 });
  delete players[signal];
}

/** Keeps the signal at a value. To a formula, that is a line of no length. */
function level(player, value) {
  if (player.segment.formula === 0) pending[player.signal] = value;
  else steer(player.signal, { A: value, B: 0 });
}

function noiseSeed() {
  noiseState = (noiseState * 48271) % 2147483399;
  return noiseState;
}

/** Each starts a segment from its arguments, the signal's value and its length in ticks. */
var SHAPES = {
  hold: function () {},
  expr: function () {},
  set: function (player, given) {
    level(player, given[0]);
  },
  step: function (player, given, present) {
    level(player, present + given[0]);
  },
  ramp: function (player, given, present, length) {
    steer(player.signal, { A: given[0], B: length });
  },
  slope: function (player, given) {
    steer(player.signal, { A: given[0] });
  },
  noise: function (player, given) {
    steer(player.signal, { A: given[0], Random1: noiseSeed(), Random2: noiseSeed() });
  },
  sine: function (player, given) {
    steer(player.signal, { A: given[0], B: 1 / (given[1] / 1e9), C: 0 });
  },
  chirp: function (player, given, present, length) {
    steer(player.signal, { A: given[0], B: given[1], C: (given[2] - given[1]) / ((2 * length * TICK) / 1e9) });
  },
  pulse: function (player, given, present) {
    player.follow = function (elapsed) {
      var into = given[2] === null ? elapsed : elapsed % (given[2] / TICK);
      level(player, into < given[1] / TICK ? given[0] : present);
    };
  },
  table: startTable,
};

function startTable(player, given) {
  var segment = player.segment;
  var times = segment.times.map(function (time) {
    return given[2] === null ? time : Math.round(time * given[2]);
  });
  var values = segment.values.map(function (value) {
    return segment.joined ? (given[0] || 0) + (given[1] === null ? 1 : given[1]) * value : value;
  });
  var next = 0;
  if (isEndless(player.time) && player.rest.length > 0) {
    player.time.least = now + Math.max(1, Math.ceil(times[times.length - 1] / TICK));
  }
  player.follow = function (elapsed) {
    while (times[next] <= (elapsed + 1) * TICK) next += 1;
    var last = Math.max(next - 1, 0);
    if (!segment.joined || next === 0 || next === times.length) return level(player, values[last]);
    var began = player.time.began * TICK + times[last];
    steer(player.signal, { Began: began, Base: values[last], A: values[next], B: (times[next] - times[last]) / TICK });
  };
}

function start(player) {
  var segment = player.rest.shift();
  var present = signals[player.signal];
  var given = segment.given.map(function (argument) {
    return argument ? argument() : null;
  });
  player.segment = segment;
  player.time = timer(segment);
  player.follow = null;
  steer(player.signal, { Formula: segment.formula, Base: present, Origin: present, Elapsed: 0 });
  steer(player.signal, { Began: now * TICK, BlendBegan: now * TICK });
  if (segment.blend) steer(player.signal, { BlendLength: segment.blend() / TICK });
  var end = isEndless(player.time) ? visit.time.least : player.time.least;
  SHAPES[segment.shape](player, given, present, Math.max(0, end - now));
}

/** Ends and starts the segments that are due. */
function conduct() {
  Object.keys(players).forEach(function (signal) {
    var player = players[signal];
    if (player.segment === null || isOver(player.time)) {
      if (player.rest.length === 0) return stop(signal);
      start(player);
    }
    if (player.follow) player.follow(now - player.time.began);
  });
}
