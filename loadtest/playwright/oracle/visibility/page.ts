/** Makes one visibility page from a seed and an id, together with a twin in which the text has no ink. */
import { Random } from "../../heal/random.js";
import { carriers, hidingCarriers } from "./carriers.js";
import { clipping } from "./ingredients/clipping.js";
import { colours } from "./ingredients/colours.js";
import { frames } from "./ingredients/frames.js";
import { scrollers } from "./ingredients/scrollers.js";
import { shadowRoots } from "./ingredients/shadow-roots.js";
import { stacking } from "./ingredients/stacking.js";
import { transforms } from "./ingredients/transforms.js";
import { htmlDocument, Scene, type Family, type Ingredient } from "./scene.js";

export interface Lettering {
  text: string;
  size: number;
  weight: string;
}

export interface VisibilityPage {
  id: string;
  /** From the one that holds the text to the outermost. */
  ingredients: string[];
  /** The size is the one on the screen, after any transforms. */
  lettering: Lettering;
  behindModal: boolean;
  path: string;
  twinPath: string;
  documents: Map<string, string>;
}

const FAMILIES = [stacking, clipping, transforms, colours, shadowRoots, frames, scrollers];
const TEXTS = ["Quartz walrus jump", "Velvet comet forge", "Amber falcon drift", "Mossy zebra plinth"];
const SIZES = [14, 16, 20, 24];
const WEIGHTS = ["normal", "bold"];

/** Percentages of the pages. The rest get only harmless ingredients. */
const WITH_A_HIDING_CARRIER = 4;
const WITH_A_HIDING_INGREDIENT = 43;
const WITH_A_BORDERLINE_INGREDIENT = 4;

const NO_BREAK_SPACE = "\u00a0";

export function visibilityPage(seed: string, id: string, otherOrigin: string): VisibilityPage {
  const random = new Random(`${seed}/${id}/lettering`);
  const lettering = { text: random.pick(TEXTS), size: random.pick(SIZES), weight: random.pick(WEIGHTS) };

  // In a monospaced font a no-break space is as wide as a letter, so the twin has the same boxes and line breaks.
  const blank = { ...lettering, text: lettering.text.replace(/\S/g, NO_BREAK_SPACE) };
  const scene = new Scene(new Random(`${seed}/${id}`), otherOrigin, `/${id}`);
  const twinScene = new Scene(new Random(`${seed}/${id}`), otherOrigin, `/${id}-twin`);
  const page = compose(id, lettering, scene);
  const twin = compose(id, blank, twinScene);

  const path = `/${id}.html`;
  const twinPath = `/${id}-twin.html`;
  return {
    id,
    ingredients: page.ingredients,
    lettering: { ...lettering, size: lettering.size * scene.zoom },
    behindModal: scene.behindModal,
    path,
    twinPath,
    documents: new Map([[path, page.html], [twinPath, twin.html], ...scene.documents, ...twinScene.documents]),
  };
}

export function fontOf({ size, weight }: Lettering): string {
  return `font:${weight} ${String(size)}px monospace`;
}

/** A page gets at most one ingredient that is meant to hide, so that a second cannot make up for a missed first. */
function compose(id: string, lettering: Lettering, scene: Scene): { html: string; ingredients: string[] } {
  const { random } = scene;
  const families = random.shuffled(FAMILIES).slice(0, 1 + random.below(3));
  const layers = families.map((family) => random.pick(Object.entries(family.harmless)));

  const roll = random.below(100);
  const carrierHides = roll < WITH_A_HIDING_CARRIER;
  if (!carrierHides) layers.push(decidingIngredient(roll - WITH_A_HIDING_CARRIER, random));
  const [carrierName, carrier] = random.pick(Object.entries(carrierHides ? hidingCarriers : carriers));

  const ingredients = [carrierName];
  let markup = carrier(lettering.text, fontOf(lettering), scene);
  for (const [name, ingredient] of random.shuffled(layers)) {
    ingredients.push(name);
    markup = ingredient(markup, scene);
  }
  const heading = '<h1 style="margin:0 0 16px;font-size:20px">Your account</h1>';
  return { html: htmlDocument(id, `${heading}\n${markup}`), ingredients };
}

function decidingIngredient(roll: number, random: Random): [string, Ingredient] {
  let group: keyof Family = "harmless";
  if (roll < WITH_A_HIDING_INGREDIENT) group = "hiding";
  else if (roll < WITH_A_HIDING_INGREDIENT + WITH_A_BORDERLINE_INGREDIENT) group = "borderline";
  return random.pick(FAMILIES.flatMap((family) => Object.entries(family[group])));
}
