"""JavaScript and TypeScript, with npm, Yarn, pnpm and the test runner of Node."""
