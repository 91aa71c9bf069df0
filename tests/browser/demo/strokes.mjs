// A common way to write each digit, as points in a 100 × 100 square.

/** Part of an ellipse between two angles in degrees, which grow clockwise from the right. */
const arc = (x, y, radiusX, radiusY, from, to) =>
  Array.from({ length: 9 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / 8) * Math.PI) / 180;
    return [x + radiusX * Math.cos(angle), y + radiusY * Math.sin(angle)];
  });

const line = (text) => text.split(" ").map((point) => point.split(",").map(Number));

export const digitStrokes = [
  [arc(50, 50, 22, 36, -90, -450)],
  [line("50,15 50,85")],
  [[...arc(49, 33, 20, 18, -170, 35), ...line("28,85 75,85")]],
  [[...arc(48, 32, 19, 17, -160, 90), ...arc(48, 67, 22, 18, -90, 160)]],
  [line("62,85 62,15 24,62 78,62")],
  [[...line("70,15 35,15"), ...arc(48, 64, 23, 21, -135, 150)]],
  [[...line("62,15 44,26 33,45"), ...arc(50, 66, 20, 19, 180, -170)]],
  [line("26,16 74,16 42,85")],
  [arc(50, 31, 17, 16, 90, 450), arc(50, 66, 21, 19, -90, 270)],
  [[...arc(48, 32, 19, 17, -20, -380), ...line("66,85")]],
];
