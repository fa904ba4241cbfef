// Only the engraver is taken from abcjs: its player would fetch sound fonts from the network.
declare module "abcjs/src/api/abc_tunebook_svg.js" {
  const renderAbc: typeof import("abcjs").renderAbc;
  export default renderAbc;
}

declare module "*.css?inline" {
  const text: string;
  export default text;
}
