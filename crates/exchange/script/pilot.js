// ironbird mission, script format 1.
//
// Send `tick` before each tick of the system, with the latest values of the signals in `reads` as its data. `signals`
// then holds the inputs for that tick. `chosen` is a position in `cases`, and may be set before the first `tick`.

/* global chosen, signals, TICK, counter, parameters, stimulate, observe, initialise, startInputs, conduct, play, stop */
/* exported receive, initially, startsWith, endsFor, occurs, isOverdue, enter, take, drive, roundAway, before, generators */

var events = {};
var paths = {};
var generators = {};
var cases = [];

/** How many ticks have been driven. */
var now = 0;
/** True from a `tick` until the phase that owns it is settled. */
var settling = false;
var before = {};
/** Held back, so that all that is decided at one moment sees the same tick. */
var pending = {};
var course = null;
var visit = null;
/** The signals that an event owns. */
var seized = {};

function roundAway(value) {
  return value < 0 ? -Math.round(-value) : Math.round(value);
}

function initially(key, value) {
  var given = cases[chosen].given;
  signals[key] = parameters.indexOf(key) >= 0 && key in given ? given[key] : value;
}

function takeOff() {
  var flown = cases[chosen];
  before = signals;
  initialise();
  before = Object.assign({}, signals);
  startInputs();
  Object.assign(signals, flown.given);
  var path = paths[flown.path];
  course = { path: path, points: flown.points, last: path.flights ? path.flights() : 1, ready: [], fired: [] };
  beginFlight(1, 0);
}

function receive(data) {
  if (course === null) {
    takeOff();
  } else {
    Object.assign(signals, data);
    observe();
  }
  settling = true;
}

function beginFlight(number, position) {
  course.flight = number;
  if (counter !== null) pending[counter] = number;
  beginLeg(0, position);
}

function beginLeg(leg, position) {
  course.leg = leg;
  course.position = position;
  course.path.triggers.forEach(function (trigger, index) {
    var isOwn = trigger.leg === leg && !trigger.follows && course.points[index] !== null;
    if (isOwn && course.flight === course.last) course.ready[index] = now;
  });
}

function timer(ending) {
  return { began: now, least: now + (ending.lasts ? ending.lasts() / TICK : 0), until: ending.until };
}

function isEndless(time) {
  return time.least === time.began && !time.until;
}

function isOver(time) {
  return !isEndless(time) && now >= Math.max(time.least, time.began + 1) && (!time.until || time.until());
}

function enter(phase) {
  if (visit !== null) {
    visit.phase.flags.forEach(function (flag) {
      pending[flag] = false;
    });
    visit.phase.profiles.forEach(function (profile) {
      if (!seized[profile.signal]) stop(profile.signal);
    });
  }
  var time = timer(phase);
  var deadline = phase.within ? now + phase.within() / TICK : time.least + Math.max(1, Math.floor(864e11 / TICK));
  visit = { phase: phase, time: time, deadline: deadline };
  phase.flags.forEach(function (flag) {
    pending[flag] = true;
  });
  phase.profiles.forEach(function (profile) {
    if (!seized[profile.signal]) play(profile);
  });
}

/** The tick after which a trigger can fire in this visit, or NaN. */
function due(trigger, index) {
  var point = course.points[index];
  if (course.ready[index] === undefined || course.fired[index]) return NaN;
  if (point.length === 0) return events[trigger.event].places.indexOf(visit.phase.name) >= 0 ? course.ready[index] : NaN;
  if (trigger.leg !== course.leg || point[0] !== course.position) return NaN;
  return visit.time.began + Math.floor(((visit.time.least - visit.time.began) * point[1]) / visit.phase.points);
}

/** The first trigger that is due, among those with a condition or those without. */
function firing(conditional) {
  var index = course.path.triggers.findIndex(function (trigger, at) {
    var when = events[trigger.event].when;
    if (!when) return !conditional && due(trigger, at) === now;
    return conditional && due(trigger, at) <= now && visit.time.began < now && when();
  });
  if (index < 0) return null;
  var trigger = course.path.triggers[index];
  return { index: index, event: trigger.event, to: trigger.branches ? course.path.legs[trigger.leg + 1][0] : null };
}

function ending() {
  var path = course.path;
  var next = path.legs[course.leg][course.position + 1];
  if (next !== undefined) return { ends: true, to: next };
  return { ends: true, again: true, to: course.flight < course.last ? path.legs[0][path.restart] : null };
}

/** What happens next at this moment. A condition speaks of the tick just run, and a time of the tick to come. */
function move() {
  if (!settling || visit === null) return {};
  var conditional = firing(true);
  if (conditional) return conditional;
  if (isOver(visit.time)) return ending();
  return now >= visit.deadline ? { overdue: true } : firing(false) || {};
}

function startsWith(phase) {
  return settling && course.path.legs[0][0] === phase;
}

function endsFor(phase) {
  var next = move();
  return next.ends === true && next.to === phase;
}

function occurs(event, phase) {
  var next = move();
  return next.event === event && next.to === phase;
}

function isOverdue() {
  return move().overdue === true;
}

function take() {
  var next = move();
  if (!next.ends) fire(next.index);
  else if (!next.again) course.position += 1;
  else if (next.to !== null) beginFlight(course.flight + 1, course.path.restart);
}

function fire(index) {
  var trigger = course.path.triggers[index];
  var following = course.path.triggers[index + 1];
  course.fired[index] = true;
  pending[events[trigger.event].flag] = true;
  events[trigger.event].profiles.forEach(function (profile) {
    seized[profile.signal] = true;
    play(profile);
  });
  if (following && following.follows) course.ready[index + 1] = now + (following.delay ? following.delay() / TICK : 0);
  if (trigger.branches) beginLeg(trigger.leg + 1, 0);
}

/** Works out the inputs of the next tick. */
function drive() {
  settling = false;
  conduct();
  if (now > 0) before = Object.assign({}, signals);
  Object.assign(signals, pending);
  pending = {};
  now += 1;
  stimulate();
}
