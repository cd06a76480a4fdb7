// How the curves of a chart are told apart.

/** Five dashes and eight colours first meet again at the 41st curve. */
const DASHES = [[], [7, 4], [2, 4], [10, 3, 2, 3], [14, 7]];

/** @param {number} index Of the curve. @param {{series: string[]}} colours */
export const strokeOf = (index, { series }) => ({
  stroke: series[index % series.length],
  dash: DASHES[index % DASHES.length],
});
