// Each label's colour and icon. They come from the server, since a user's model has its own labels.

const colours = new Map();
const icons = new Map();
let otherIcon = "";

/** Take in whatever part of the palette an answer carries. */
export function learnPalette(answer) {
  for (const [label, colour] of Object.entries(answer?.colours ?? {})) colours.set(label, colour);
  for (const [label, icon] of Object.entries(answer?.icons ?? {})) icons.set(label, icon);
  otherIcon = answer?.other_icon ?? otherIcon;
}

export const colourOf = (label) => colours.get(label) ?? "var(--edge)";
export const iconOf = (label) => icons.get(label) ?? otherIcon;

/** A style that gives an element's rules the label's colour, as `--colour`. */
export const tint = (label) => ({ "--colour": colourOf(label) });
