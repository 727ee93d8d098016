// Reading a scan's text, and narrowing it by a step's words. The exact rules of matching are in Rust.

import { spend } from "./budget";
import type { Passage } from "./protocol";
import { isControl } from "./roles";
import { around, type Box, type Piece, rectOfText, type Scan } from "./scan";

export function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function hasLetters(text: string): boolean {
  return /[a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff]/i.test(text);
}

export function hasWords(text: string): boolean {
  return hasLetters(text) || /\d/.test(text);
}

/** Shortens a text to a limit. It cuts between words, since half of a secret would slip past the mask. */
export function brief(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, Math.max(0, text.lastIndexOf(" ", limit)));
}

export function read(page: Scan, from: number, to: number, wanted: (piece: Piece) => boolean): string {
  spend();
  let text = "";
  for (let at = from; at < to; at++) if (wanted(page.pieces[at])) text += page.pieces[at].text;
  return text;
}

export function shownText(page: Scan, box: Box): string {
  return tidy(read(page, box.from, box.to, (piece) => piece.shown));
}

export function spokenText(page: Scan, box: Box): string {
  return tidy(read(page, box.from, box.to, (piece) => piece.spoken));
}

/** Returns a box's visible text, without the icons in it. */
export function wordsOf(page: Scan, box: Box): string {
  return tidy(read(page, box.from, box.to, (piece) => piece.shown && !piece.box.glyph));
}

/** Returns a box's visible text without the controls in it, such as a row's own words or a label's. */
export function textBesideControls(page: Scan, box: Box): string {
  return textBeside(page, box, isControl);
}

/** Returns a box's visible text without the buttons in it, such as the words of a heading that is also a link. */
export function textBesideButtons(page: Scan, box: Box): string {
  return textBeside(page, box, (role) => role === "button");
}

function textBeside(page: Scan, box: Box, isLeftOut: (role: string) => boolean): string {
  const isOwn = (piece: Piece): boolean => around(piece.box, (outer) => outer === box || isLeftOut(outer.role)) === box;
  return tidy(read(page, box.from, box.to, (piece) => piece.shown && !piece.box.glyph && isOwn(piece)));
}

/** The text that lies directly in the box. */
export function bareText(page: Scan, box: Box): string {
  return tidy(read(page, box.from, box.to, (piece) => piece.shown && piece.box === box));
}

export function linesOf(page: Scan, from: number, to: number): string[] {
  return read(page, from, to, (piece) => piece.shown && !piece.box.glyph)
    .split("\n")
    .map(tidy)
    .filter(hasWords);
}

/**
 * Returns the pieces of a control's text that stand apart, on lines of their own or with more than a space between them:
 * "Import" and "Ctrl+I". What follows a denial is left out, as "save" is in "Don't save".
 */
export function partsOfText(page: Scan, from: number, to: number): string[] {
  const parts: string[] = [];
  let before: Piece | undefined;
  let gap = "";
  for (const piece of page.pieces.slice(from, Math.min(to, from + 200))) {
    if (!piece.node) gap += piece.box.element.localName === "br" ? "\n" : piece.text;
    if (!piece.node || !piece.shown || piece.box.glyph) continue;
    const left = before && gap ? rectOfText(before.node!) : undefined;
    const right = left && rectOfText(piece.node);
    const isApart =
      left &&
      right &&
      (right.top >= left.bottom - 2
        ? /[\n\t]/.test(gap)
        : Math.max(right.left - left.right, left.left - right.right) > parseFloat(piece.box.style.fontSize) * 0.45);
    if (!before || (isApart && !/(\bnot?|n['’]t|\bnever)\s*$/i.test(before.text))) parts.push(piece.text);
    else parts[parts.length - 1] += gap + piece.text;
    before = piece;
    gap = "";
  }
  return parts.map(tidy).filter(hasWords);
}

const squeeze = (text: string): string =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[\s\u00ad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f]+/g, "")
    .replaceAll("ς", "σ");

/** Returns a text without its spacing, punctuation, case and accents. */
export function loosened(text: string): string {
  if (/^[\t-\r -~]*$/.test(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, "");
  return squeeze(text).replace(/[!-/:-@[-`{-~\u02bc\u2010-\u2027]+/g, "");
}

/** Looks for words with all spacing, punctuation, case and accents ignored. */
export class Search {
  private readonly loosen: (text: string) => string;
  private readonly needle: string;
  /** For each piece, how much loosened visible text comes before it. */
  private readonly offsets: number[] = [0];
  private haystack = "";

  constructor(
    private readonly page: Scan,
    words: string,
    /** Whether to read what style sheets and canvases draw. */
    private readonly readsDrawn = false,
  ) {
    this.loosen = loosened(words) ? loosened : (text) => squeeze(text).replace(/[\u02bc\u2018-\u201f'"]/g, "'");
    this.needle = this.loosen(words);
  }

  fits(text: string): boolean {
    return !this.needle || (!!text && this.loosen(text).includes(this.needle));
  }

  equals(text: string): boolean {
    return !!this.needle && this.loosen(text) === this.needle;
  }

  private reads(piece: Piece): boolean {
    return piece.shown || (this.readsDrawn && !!piece.drawn);
  }

  /** The first and last piece of each occurrence in the visible text. */
  private occurrences(needle = this.needle): [number, number][] {
    const { offsets } = this;
    if (offsets.length === 1) {
      for (const piece of this.page.pieces) {
        if (this.reads(piece) && piece.text.trim()) this.haystack += this.loosen(piece.text);
        offsets.push(this.haystack.length);
      }
    }
    const found: [number, number][] = [];
    for (let at = -1, first = 0; needle && (at = this.haystack.indexOf(needle, at + 1)) >= 0;) {
      while (offsets[first + 1] <= at) first++;
      let last = first;
      while (offsets[last + 1] < at + needle.length) last++;
      if (found.at(-1)?.[0] !== first || found.at(-1)?.[1] !== last) found.push([first, last]);
    }
    return found;
  }

  /** The smallest box around an occurrence, and those around it that add only punctuation. */
  private wrappers(first: number, last: number): Box[] {
    const length = (box: Box): number => this.offsets[box.to] - this.offsets[box.from];
    const boxes: Box[] = [];
    let box = around(this.page.pieces[first].box, (outer) => outer.to > last);
    for (const least = box && length(box); box?.parent && length(box) === least; box = box.parent) {
      if (!boxes.length || shownText(this.page, box) !== shownText(this.page, boxes[boxes.length - 1])) boxes.push(box);
    }
    return boxes;
  }

  boxes(): Box[] {
    return [...new Set(this.occurrences().flatMap(([first, last]) => this.wrappers(first, last)))];
  }

  /** The pieces that hold a part of an occurrence. */
  pieces(): Piece[] {
    const all = this.occurrences().flatMap(([first, last]) => this.page.pieces.slice(first, last + 1));
    return [...new Set(all)].filter((piece) => this.reads(piece) && !piece.box.glyph && this.loosen(piece.text));
  }

  /** The lines in which the words occur; with no words, every line that is not in an editor. */
  passages(words?: string): Passage[] {
    const [{ pieces }, needle] = [this.page, words === undefined ? this.needle : this.loosen(words)];
    const spans: { from: number; to: number; wholes: [number, string][] }[] = [];
    if (!this.needle) spans.push({ from: 0, to: pieces.length, wholes: [] });
    for (const [first, last] of this.occurrences(needle).slice(0, words === undefined ? Infinity : 20)) {
      let [from, to] = [first, last];
      while (from > 0 && pieces[from - 1].text !== "\n") from--;
      while (to < pieces.length && pieces[to].text !== "\n") to++;
      let span = spans.at(-1);
      if (span && from < span.to) span.to = to;
      else spans.push((span = { from, to, wholes: [] }));
      for (const box of this.wrappers(first, last)) {
        const text = wordsOf(this.page, box);
        if (text.length <= 2 * this.needle.length + 20) span.wholes.push([box.index, text]);
      }
    }
    return spans.map(({ from, to, wholes }) => ({
      pieces: pieces
        .slice(from, to)
        .filter((piece) => this.reads(piece) && !piece.box.glyph && (this.needle || !piece.inRichText))
        .map((piece) => [piece.index, piece.text]),
      wholes,
    }));
  }
}
