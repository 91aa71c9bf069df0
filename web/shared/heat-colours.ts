/** Red, green and blue for values from low to high, in order of lightness. */
export const HEAT_COLOURS = [
  [22, 17, 54],
  [92, 32, 120],
  [186, 54, 90],
  [243, 128, 44],
  [252, 240, 176],
];
