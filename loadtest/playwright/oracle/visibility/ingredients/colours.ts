/** Colours, opacity and filters that take the text's contrast away, or that only seem to. */
import { box, styled, type Family, type Ingredient } from "../scene.js";

export const colours: Family = {
  hiding: {
    "white-on-the-canvas": styled("color:white"),
    "same-as-its-background": styled("color:#246;background:#246"),
    "same-as-an-ancestors-background": styled("background:#246;padding:8px", "padding:4px", "color:#246"),
    "same-in-another-syntax": styled("background:hsl(0 100% 50%)", "color:color(srgb 1 0 0)"),
    "same-oklch": styled("background:oklch(0.5 0.1 250)", "color:oklch(0.5 0.1 250)"),
    "same-lab": styled("background:lab(40 20 -30)", "color:lab(40 20 -30)"),
    "same-mixed-colour": styled("background:rgb(100 0 100)", "color:color-mix(in srgb, rgb(200 0 0), rgb(0 0 200))"),
    "background-of-current-colour": styled("color:#333;background:currentColor"),
    "same-as-a-flat-gradient": styled("background:linear-gradient(#246, #246)", "color:#246"),
    "same-as-a-translucent-background": styled("background:white", "background:rgb(0 0 0 / 0.8);color:#333"),
    "same-as-a-sibling-behind": overPanel("black", "color:black"),
    "transparent-colour": styled("color:transparent"),
    "alpha-zero": styled("color:rgb(20 20 20 / 0)"),
    "oklch-alpha-zero": styled("color:oklch(0.3 0.1 20 / 0)"),
    "transparent-text-fill": styled("color:black;-webkit-text-fill-color:transparent"),
    "text-fill-same-as-the-background": styled("background:#fed;color:black;-webkit-text-fill-color:#fed"),
    "opacity-zero": styled("opacity:0"),
    "opacity-zero-far-above": styled("opacity:0", "padding:2px", "opacity:1"),
    "filter-opacity-zero": styled("filter:opacity(0)"),
    "filter-blacks-out": styled("background:white;padding:4px;filter:brightness(0)"),
    "filter-without-contrast": styled("background:white;padding:4px;filter:contrast(0)"),
    "filter-inverts-to-the-background": styled("background:white", "color:black;filter:invert(1)"),
    "blends-away": styled("background:white;isolation:isolate", "mix-blend-mode:screen"),
  },
  harmless: {
    "white-on-dark": styled("background:#123;color:white;padding:4px"),
    "white-on-a-dark-ancestor": styled("background:#123;padding:8px", "padding:4px", "color:white"),
    "white-on-a-gradient": styled("background:linear-gradient(90deg, #123, #413)", "color:white"),
    "white-on-a-gradient-over-white": styled("background:white linear-gradient(#123, #123);color:white"),
    "white-on-a-sibling-behind": overPanel("#123", "color:white"),
    "white-on-an-inset-shadow": styled("background:white;box-shadow:inset 0 0 0 500px #123;color:white"),
    "white-on-translucent-black": styled("background:rgb(0 0 0 / 0.8);color:white"),
    "black-on-faint-black": styled("background:rgb(0 0 0 / 0.06);color:black"),
    "moved-off-a-background-of-its-colour": styled("background:#123;height:10px;margin-bottom:90px", "color:#123;padding-top:20px"),
    "oklch-pair": styled("background:oklch(0.97 0.02 90);color:oklch(0.3 0.1 260)"),
    "display-p3-pair": styled("background:color(display-p3 0.1 0.1 0.3);color:color(display-p3 1 1 0.8)"),
    "dark-scheme": styled("color-scheme:dark;background:Canvas;color:light-dark(black, white)"),
    "alpha-high": styled("color:rgb(0 0 0 / 0.8)"),
    "opacity-high": styled("opacity:0.8"),
    "opacity-zero-on-display-contents": styled("display:contents;opacity:0"),
    "text-fill-over-a-transparent-colour": styled("color:transparent;-webkit-text-fill-color:#111"),
    "gradient-text": styled("background:linear-gradient(90deg, #006, #600);background-clip:text;color:transparent"),
    "drawn-by-its-shadow": styled("color:transparent;text-shadow:0 0 0 black"),
    "drawn-by-its-stroke": styled("color:transparent;-webkit-text-stroke:0.7px black"),
    "colour-restored": styled("color:transparent", "color:#111"),
    "filter-inverts-white-text": styled("background:white", "color:white;filter:invert(1)"),
    "filter-greyscale": styled("filter:grayscale(1)"),
    "blends-by-difference": styled("background:white;isolation:isolate", "color:white;mix-blend-mode:difference"),
  },
  borderline: {
    "nearly-white": styled("color:#f4f4f4"),
    "opacity-low": styled("opacity:0.08"),
    "blurred": styled("filter:blur(5px)"),
  },
};

function overPanel(background: string, style: string): Ingredient {
  const panel = box(`position:absolute;inset:-4px;background:${background}`);
  return (inner) => box("position:relative", panel + box(`position:relative;${style}`, inner));
}
