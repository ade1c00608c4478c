// Lays boxes out in layers from left to right, and routes wires between them.
// A wire that skips layers is given a lane in each, so that it passes behind no box.

export class Box {
  x = 0;
  y = 0;
  layer = 0;
  /** @type {Hop[]} */
  left = [];
  /** @type {Hop[]} */
  right = [];

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
  }

  get isLane() {
    return this.height === 0;
  }
}

/**
 * @typedef {{box: Box, offset: number}} Port A point on a box's side, measured from its top.
 * @typedef {{from: Port, to: Port}} Wire
 * @typedef {{own: number, other: Port}} Hop A wire's stretch to the next layer, as one of its boxes sees it.
 */

const boxGap = 14;
const laneGap = 7;
const loopReach = 36;
const sweeps = 4;

/**
 * Lists boxes parents first. A cycle is cut where the walk first meets it.
 * @param {Box[]} boxes
 * @param {Map<Box, Set<Box>>} parents
 */
function parentsFirst(boxes, parents) {
  /** @type {Box[]} */
  const order = [];
  const met = new Set();
  /** @param {Box} box */
  const visit = (box) => {
    if (met.has(box)) return;
    met.add(box);
    parents.get(box)?.forEach(visit);
    order.push(box);
  };
  boxes.forEach(visit);
  return order;
}

/**
 * Puts each box just after its last parent, then moves it up to its first child where that shortens wires.
 * @param {Box[]} boxes
 * @param {Wire[]} wires
 */
function assignLayers(boxes, wires) {
  const parents = new Map(boxes.map((box) => [box, /** @type {Set<Box>} */ (new Set())]));
  for (const { from, to } of wires) parents.get(to.box)?.add(from.box);
  const order = parentsFirst(boxes, parents);
  /** @type {Map<Box, Box[]>} */
  const children = new Map();
  for (const box of order) {
    for (const parent of parents.get(box) ?? []) {
      const siblings = children.get(parent);
      if (!siblings) continue;
      siblings.push(box);
      box.layer = Math.max(box.layer, parent.layer + 1);
    }
    children.set(box, []);
  }
  for (const box of order.toReversed()) {
    const own = children.get(box) ?? [];
    if (own.length > 0 && own.length >= (parents.get(box)?.size ?? 0)) box.layer = Math.min(...own.map((child) => child.layer)) - 1;
  }
  /** @type {Box[][]} */
  const layers = Array.from({ length: Math.max(...boxes.map((box) => box.layer)) + 1 }, () => []);
  for (const box of boxes) layers[box.layer].push(box);
  return layers;
}

/**
 * @param {Port} from
 * @param {Port} to
 */
function addHop(from, to) {
  from.box.right.push({ own: from.offset, other: to });
  to.box.left.push({ own: to.offset, other: from });
}

/**
 * Gives each wire the ports that it passes. Wires from one port share their lanes.
 * @param {Wire[]} wires
 * @param {Box[][]} layers
 */
function threadWires(wires, layers) {
  /** @type {Map<Box, Map<number, Port[]>>} */
  const trunks = new Map();
  return wires.map(({ from, to }) => {
    const span = to.box.layer - from.box.layer;
    if (span < 1) return [from, to];
    const ofBox = trunks.get(from.box) ?? new Map();
    /** @type {Port[]} */
    const trunk = ofBox.get(from.offset) ?? [from];
    trunks.set(from.box, ofBox.set(from.offset, trunk));
    while (trunk.length < span) {
      const lane = { box: new Box(0, 0), offset: 0 };
      lane.box.layer = from.box.layer + trunk.length;
      layers[lane.box.layer].push(lane.box);
      addHop(trunk[trunk.length - 1], lane);
      trunk.push(lane);
    }
    addHop(trunk[span - 1], to);
    return [...trunk.slice(0, span), to];
  });
}

/**
 * Moves a layer's boxes as near as they can go to where their wires would be level.
 * @param {Box[]} layer
 * @param {(box: Box) => Hop[]} hopsOf
 * @param {boolean} reorder
 */
function settle(layer, hopsOf, reorder) {
  for (const box of layer) {
    const hops = hopsOf(box);
    if (hops.length > 0) box.y = hops.reduce((sum, { own, other }) => sum + other.box.y + other.offset - own, 0) / hops.length;
  }
  if (reorder) layer.sort((a, b) => a.y + Math.min(a.height, 44) / 2 - (b.y + Math.min(b.height, 44) / 2));
  // Boxes that would overlap pool into a run, which sits at the mean of their wishes.
  /** @type {{sum: number, size: number}[]} */
  const runs = [];
  let stacked = 0;
  const offsets = layer.map((box, i) => {
    if (i > 0) stacked += layer[i - 1].height + (box.isLane && layer[i - 1].isLane ? laneGap : boxGap);
    const run = { sum: box.y - stacked, size: 1 };
    for (let last; (last = runs.at(-1)) && last.sum / last.size > run.sum / run.size; runs.pop()) {
      run.sum += last.sum;
      run.size += last.size;
    }
    runs.push(run);
    return stacked;
  });
  let next = 0;
  for (const { sum, size } of runs) {
    for (const end = next + size; next < end; next++) layer[next].y = Math.round(sum / size + offsets[next]);
  }
}

/** @param {Box[][]} layers */
function spreadLayers(layers) {
  let x = 0;
  for (const layer of layers) {
    const width = Math.max(0, ...layer.map((box) => box.width));
    for (const box of layer) Object.assign(box, { x, width });
    // Steep wires need more room to be told apart.
    const climb = layer.flatMap((box) => box.right.map(({ own, other }) => Math.abs(other.box.y + other.offset - box.y - own)));
    x += width + Math.round(Math.min(38 + climb.reduce((a, b) => Math.max(a, b), 0) / 8, 160));
  }
}

/** @param {Port[]} ports */
function curveThrough(ports) {
  const level = (/** @type {Port} */ port) => port.box.y + port.offset;
  let [x, y] = [ports[0].box.x + ports[0].box.width, level(ports[0])];
  let path = `M${x} ${y}`;
  for (const port of ports.slice(1)) {
    const bend = Math.max((port.box.x - x) / 2, 22);
    path += `C${x + bend} ${y} ${port.box.x - bend} ${level(port)} ${port.box.x} ${level(port)}`;
    [x, y] = [port.box.x + port.box.width, level(port)];
    if (port.box.isLane) path += `H${x}`;
  }
  return path;
}

/**
 * The SVG path of a wire that took no part in the layout. One within a layer is a loop on its left, with an arrow to say which way it runs.
 * @param {Wire} wire
 */
export function strayCurve({ from, to }) {
  if (from.box.layer !== to.box.layer) return curveThrough([from, to]);
  const [{ x }, start, end] = [from.box, from.box.y + from.offset, to.box.y + to.offset];
  return `M${x} ${start}C${x - loopReach} ${start} ${x - loopReach} ${end} ${x} ${end}m0 0l-4 -3m4 3l-4 3`;
}

/**
 * Places the boxes, and gives each wire's SVG path.
 * @param {Box[]} boxes
 * @param {Wire[]} wires
 * @param {Box} heart The box from which wires should run straightest.
 */
export function layOut(boxes, wires, heart) {
  const layers = assignLayers(boxes, wires);
  const routes = threadWires(wires, layers);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const layer of layers) settle(layer, (box) => box.left, true);
    for (const layer of layers.toReversed()) settle(layer, (box) => box.right, true);
  }
  // Each layer now follows its neighbour on the heart's side. A box with no wire that way follows its others.
  for (let sweep = 0; sweep < 2; sweep++) {
    for (const layer of layers.slice(heart.layer + 1)) settle(layer, (box) => (box.left.length > 0 ? box.left : box.right), true);
    for (const layer of layers.slice(0, heart.layer).toReversed()) settle(layer, (box) => (box.right.length > 0 ? box.right : box.left), true);
  }
  spreadLayers(layers);
  return routes.map(curveThrough);
}
