// Tells what the simplest SVG icons show, since many have no name in their markup: a plus, a cross, an arrow, a gear.

/** An icon is sampled on a grid with this many points a side. */
const GRID = 32;
/** An outline is measured in this many directions. */
const SECTORS = 36;

type Cell = [x: number, y: number];

/**
 * A picture by its ink. `aspect` bounds its width divided by its height. In `rows`, `#` must be inked, `.` must be
 * blank, and a space may be either. The rows and columns are spread evenly from edge to edge of the ink.
 */
interface Shape {
  words: string;
  aspect: [number, number];
  rows: string[];
}

const SHAPES: Shape[] = [
  { words: "plus", aspect: [0.8, 1.25], rows: ["..#..", "..#..", "#####", "..#..", "..#.."] },
  { words: "cross", aspect: [0.8, 1.25], rows: ["  .  ", " # # ", ". # .", " # # ", "  .  "] },
  { words: "minus", aspect: [4, 32], rows: ["#########"] },
  { words: "three dots", aspect: [3, 12], rows: ["# . # . #"] },
  { words: "three dots", aspect: [0.08, 0.34], rows: ["#", " ", ".", " ", "#", " ", ".", " ", "#"] },
  { words: "hamburger", aspect: [1, 1.9], rows: ["#####", ".....", "#####", ".....", "#####"] },
  { words: "magnifier", aspect: [0.9, 1.1], rows: [". # .", " .. .", "#.. .", "   # ", "... #"] },
  { words: "chevron down arrow", aspect: [1.4, 2.4], rows: ["     ", " # # ", ". # ."] },
  { words: "chevron up arrow", aspect: [1.4, 2.4], rows: [". # .", " # # ", "     "] },
  { words: "chevron right arrow", aspect: [0.4, 0.72], rows: ["  .", " # ", "  #", " # ", "  ."] },
  { words: "chevron left arrow", aspect: [0.4, 0.72], rows: [".  ", " # ", "#  ", " # ", ".  "] },
];

const known = new Map<string, string>();

/** Returns the words for what an SVG shows, or an empty string if it is none of the known shapes. */
export function shapeOf(svg: SVGSVGElement): string {
  const { a, b } = svg.getScreenCTM() ?? new DOMMatrix();
  const key = `${Math.round(Math.atan2(b, a) * 4)} ${svg.innerHTML}`;
  if (!known.has(key)) known.set(key, recognise(inkOf(svg)));
  return known.get(key)!;
}

/** Returns the points of the grid that the SVG paints. */
function inkOf(svg: SVGSVGElement): Cell[] {
  const { left, top, width, height } = svg.getBoundingClientRect();
  const step = Math.max(width, height) / GRID;
  const parts = [...svg.querySelectorAll<SVGGeometryElement>("path,line,polyline,polygon,rect,circle,ellipse")]
    .filter((part) => !part.closest("defs,clipPath,mask"))
    .slice(0, 8)
    .map((part) => ({ part, style: getComputedStyle(part), inward: part.getScreenCTM()?.inverse() }));
  const ink: Cell[] = [];
  for (let cell = 0; cell < GRID * GRID; cell++) {
    const [x, y] = [cell % GRID, Math.floor(cell / GRID)];
    const onScreen = new DOMPoint(left + (x + 0.5) * step, top + (y + 0.5) * step);
    const isPainted = parts.some(({ part, style, inward }) => {
      const point = onScreen.matrixTransform(inward);
      return (
        (style.fill !== "none" && part.isPointInFill(point)) || (style.stroke !== "none" && part.isPointInStroke(point))
      );
    });
    if (isPainted) ink.push([x, y]);
  }
  return ink;
}

function recognise(ink: Cell[]): string {
  const [xs, ys] = [ink.map(([x]) => x), ink.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const aspect = (width + 1) / (height + 1);
  const share = (at: number, count: number): number => (count === 1 ? 0.5 : at / (count - 1));
  const hasInk = (x: number, y: number, within: number): boolean =>
    ink.some((point) => Math.max(Math.abs(point[0] - x), Math.abs(point[1] - y)) <= within);
  const fits = ({ aspect: [least, most], rows }: Shape): boolean =>
    aspect >= least &&
    aspect <= most &&
    rows.every((row, down) =>
      [...row].every((mark, across) => {
        const [x, y] = [left + width * share(across, row.length), top + height * share(down, rows.length)];
        return mark === "#" ? hasInk(x, y, 1) : mark === " " || !hasInk(x, y, 0.5);
      }),
    );
  const middle: Cell = [left + width / 2, top + height / 2];
  const isRound = Math.abs(aspect - 1) < 0.2 && !hasInk(...middle, 1);
  return SHAPES.find(fits)?.words ?? (isRound && hasTeeth(ink, middle) ? "gear" : "");
}

/** Whether the outline of the ink is a circle with six to ten even teeth, which are much shorter than a sun's rays. */
function hasTeeth(ink: Cell[], [middleX, middleY]: Cell): boolean {
  const radii = new Array<number>(SECTORS).fill(0);
  for (const [x, y] of ink) {
    const sector = Math.round((Math.atan2(y - middleY, x - middleX) / (2 * Math.PI) + 1) * SECTORS) % SECTORS;
    radii[sector] = Math.max(radii[sector], Math.hypot(x - middleX, y - middleY));
  }
  const longest = Math.max(...radii);
  /** How far the outline swings in a wave that goes round it so many times. */
  const swing = (times: number): number => {
    const sum = (wave: (angle: number) => number): number =>
      radii.reduce((total, radius, sector) => total + radius * wave((2 * Math.PI * times * sector) / SECTORS), 0);
    return (2 * Math.hypot(sum(Math.cos), sum(Math.sin))) / SECTORS / longest;
  };
  const teeth = Math.max(...[6, 7, 8, 9, 10].map(swing));
  return Math.min(...radii) > 0.6 * longest && teeth > 0.05 && teeth > 3 * Math.max(...[1, 3, 4, 5].map(swing));
}
