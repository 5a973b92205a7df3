// The arithmetic of plots.

/** @typedef {{ from: number, to: number }} Range */

/** The last row at or before a time, or else the first. @param {Float64Array} time @param {number} at */
export function rowAt(time, at) {
  let [low, high] = [0, time.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (time[middle] <= at) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The rows to draw. Each bucket keeps its least and its greatest, so that a spike of one tick is never lost.
 * @param {Float64Array} values @param {number} first @param {number} last @param {number} buckets
 */
export function thin(values, first, last, buckets) {
  const size = Math.max(1, Math.floor((last - first + 1) / buckets));
  const rows = [];
  for (let start = first; start <= last; start += size) {
    const end = Math.min(start + size - 1, last);
    let [least, greatest] = [start, start];
    for (let row = start; row <= end; row++) {
      if (values[row] < values[least]) least = row;
      if (values[row] > values[greatest]) greatest = row;
    }
    rows.push(...new Set([start, Math.min(least, greatest), Math.max(least, greatest), end]));
  }
  return rows;
}

/** About `count` round numbers. @param {Range} range @param {number} count */
export function roundNumbers({ from, to }, count) {
  const rough = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(from / step);
  const length = Math.min(Math.floor(to / step + 1e-9) - first + 1, count + 2);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** Moves a range into another, and shrinks it if need be. @param {Range} range @param {Range} whole */
export function confine(range, whole) {
  const length = Math.min(range.to - range.from, whole.to - whole.from);
  const from = Math.max(whole.from, Math.min(range.from, whole.to - length));
  return { from, to: from + length };
}

/** @param {number} value @param {number} digits */
export function brief(value, digits) {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(Math.log10(Math.abs(rounded)) - 1) > 6 ? rounded.toExponential() : String(rounded);
}
