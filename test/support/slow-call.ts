/** A valid policy and a harmless command within the limits, which together take minutes to judge. */
export const COSTLY_POLICY = {
  rules: { dangerousCommands: { patterns: Array.from({ length: 20 }, (_, index) => `a[ab]{${900 + index}}c\\b`) } },
};

export const SLOW_COMMAND = `true c ${'aab'.repeat(200_000)}`;
