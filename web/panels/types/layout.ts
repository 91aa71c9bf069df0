// Places the nodes of a graph in rows, each as late as its readers allow.

export const NODE_WIDTH = 164;
const LANE_WIDTH = 4;
const GAP = 16;

/** A node, or a point where an edge passes through a row. */
export interface Spot {
  /** Counted from the bottom. */
  row: number;
  /** Of its centre. */
  x: number;
  width: number;
  /** What it leads to in the row below, and how far to the side of that it would like to be. */
  pulls: { spot: Spot; offset: number }[];
}

export interface Layout {
  nodes: Spot[];
  /** Each from an input down to its reader. `side` is where it arrives, from -0.5 to 0.5. */
  edges: { path: Spot[]; side: number }[];
  width: number;
  rows: number;
}

const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / (values.length || 1);

/** Keeps the spots of a row near where they are pulled, without overlaps. */
function placeRow(spots: Spot[]): void {
  for (const spot of spots) spot.x = mean(spot.pulls.map((pull) => pull.spot.x + pull.offset));
  const centre = mean(spots.map((spot) => spot.x));
  let free = -Infinity;
  for (const spot of spots.toSorted((a, b) => a.x - b.x)) {
    spot.x = Math.max(spot.x, free + spot.width / 2);
    free = spot.x + spot.width / 2 + GAP;
  }
  const drift = mean(spots.map((spot) => spot.x)) - centre;
  for (const spot of spots) spot.x -= drift;
}

/** `inputs` lists, for each node, the indices of the earlier ones that it reads. */
export function layOut(inputs: (readonly number[])[]): Layout {
  const nodes = inputs.map((): Spot => ({ row: 0, x: 0, width: NODE_WIDTH, pulls: [] }));
  const links = inputs.flatMap((sources, reader) =>
    sources.map((source, operand) => ({
      from: nodes[source] as Spot,
      to: nodes[reader] as Spot,
      side: (operand + 0.5) / sources.length - 0.5,
    })),
  );
  for (const { from, to } of links.toReversed()) from.row = Math.max(from.row, to.row + 1);

  const spots = [...nodes];
  const edges = links.map(({ from, to, side }) => {
    const path = [to];
    let pull = { spot: to, offset: side * NODE_WIDTH };
    for (let row = to.row + 1; row < from.row; row++) {
      const spot: Spot = { row, x: 0, width: LANE_WIDTH, pulls: [pull] };
      spots.push(spot);
      path.unshift(spot);
      pull = { spot, offset: 0 };
    }
    from.pulls.push(pull);
    return { path: [from, ...path], side };
  });

  const rows = Math.max(...nodes.map((node) => node.row)) + 1;
  for (let row = 0; row < rows; row++) placeRow(spots.filter((spot) => spot.row === row));
  const left = Math.min(...spots.map((spot) => spot.x - spot.width / 2)) - GAP / 2;
  for (const spot of spots) spot.x -= left;
  const width = Math.max(...spots.map((spot) => spot.x + spot.width / 2)) + GAP / 2;
  return { nodes, edges, width, rows };
}
