// Only one check: that the browsers listed in package.json understand every rule.

/** A browser that ignores one of these shows the page only a little differently. */
const COSMETIC = [
  "text-size-adjust",
  "resize",
  "field-sizing",
  "scrollbar-width",
  "-webkit-tap-highlight-color",
];

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "plugin/browser-compat": [
      true,
      {
        allow: {
          features: COSMETIC.map((name) => `properties.${name}`),
          prefix: false,
          partialImplementation: true,
        },
      },
    ],
    // The plugin does not know of this function.
    "function-disallowed-list": ["light-dark"],
  },
};
