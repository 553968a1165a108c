/**
 * `NAME.css.text.js` and `NAME.ts.text.js` hold the text of the style sheet or script `NAME`, compiled.
 * scripts/lib/text-modules.mjs makes them, for the build, the Lambda bundles and the tests.
 */
declare module "*.text.js" {
  const text: string;
  export default text;
}
