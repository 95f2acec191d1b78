// Compares two lists by their longest common subsequence.

/** The largest table to fill. Past it, all that follows the lists' shared start differs. */
const maxCells = 4e6;

/**
 * Returns a function that gives the length of the longest common subsequence from
 * two indexes on.
 * @param {number} rows
 * @param {number} columns
 * @param {(i: number, j: number) => boolean} same
 * @returns {(i: number, j: number) => number}
 */
function tabulate(rows, columns, same) {
  if (rows * columns > maxCells) return () => 0;
  const width = columns + 1;
  const table = new Uint16Array((rows + 1) * width);
  const longest = (/** @type {number} */ i, /** @type {number} */ j) => table[i * width + j] ?? 0;
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1; j >= 0; j--) {
      table[i * width + j] = same(i, j) ? longest(i + 1, j + 1) + 1 : Math.max(longest(i + 1, j), longest(i, j + 1));
    }
  }
  return longest;
}

/**
 * Splits two lists into runs that they share, and runs in which they differ.
 * @template T
 * @param {readonly T[]} before
 * @param {readonly T[]} after
 * @param {(a: T, b: T) => boolean} equal
 */
export function compare(before, after, equal) {
  const same = (/** @type {number} */ i, /** @type {number} */ j) =>
    i < before.length && j < after.length && equal(/** @type {T} */ (before[i]), /** @type {T} */ (after[j]));
  const longest = tabulate(before.length, after.length, same);

  /** @type {{shared: boolean, old: T[], new: T[]}[]} */
  const runs = [];
  let [i, j] = [0, 0];
  while (i < before.length || j < after.length) {
    const shared = same(i, j);
    const removed = !shared && i < before.length && longest(i + 1, j) >= longest(i, j + 1);
    let run = runs.at(-1);
    if (run?.shared !== shared) {
      run = { shared, old: [], new: [] };
      runs.push(run);
    }
    if (shared || removed) run.old.push(/** @type {T} */ (before[i++]));
    if (!removed) run.new.push(/** @type {T} */ (after[j++]));
  }
  return runs;
}
