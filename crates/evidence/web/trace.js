// Reads the CSV of a trace.

/**
 * @typedef {object} Signal
 * @property {string} name
 * @property {string} unit
 * @property {Float64Array} values
 * @property {string[]} labels The names of variants, which `values` index. Empty for numbers.
 *
 * @typedef {{ time: Float64Array, signals: Signal[] }} Trace
 */

/** @param {string} line */
function splitRow(line) {
  if (!line.includes('"')) return line.split(",");
  return [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(
    ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare,
  );
}

/** @param {Signal} signal @param {string} cell */
function cellValue(signal, cell) {
  if (/^(-?(\d|inf$)|NaN$|$)/.test(cell)) return parseFloat(cell);
  const known = signal.labels.indexOf(cell);
  return known >= 0 ? known : signal.labels.push(cell) - 1;
}

/** The first column is the time, and the last is the tick. @param {string} csv @returns {Trace} */
export function parseTrace(csv) {
  const [header, ...rows] = csv.trimEnd().split("\n");
  const columns = splitRow(header).slice(0, -1).map((heading) => {
    const [, name, unit] = /^(.*?)(?: \[([^\]]*)\])?$/s.exec(heading) ?? [];
    return { name, unit: unit ?? "", values: new Float64Array(rows.length), labels: [] };
  });
  rows.forEach((line, row) => {
    const cells = splitRow(line);
    columns.forEach((signal, column) => (signal.values[row] = cellValue(signal, cells[column])));
  });
  return { time: columns[0].values, signals: columns.slice(1) };
}
