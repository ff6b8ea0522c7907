// Gives Vitest's command line the probe's reporter, and takes out what would keep it from running all tests once.
'use strict';

const NOT_TESTS = /^(list|bench|init|doctor|complete|--version|-v|--help|-h|--clearCache|--listTags)$/;
const DROPPED = /^(--bail|--changed|--watch|-w|--ui|--run|--update|-u)(=.*)?$/;

function vitestArguments(given) {
  if (given.some((word) => NOT_TESTS.test(word))) return given;
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const own = given.slice(0, end);
  const kept = own.filter((word, index) => {
    const isValue = ['--bail', '--changed'].includes(own[index - 1]) && !word.startsWith('-');
    const isSwitchValue = DROPPED.test(own[index - 1]) && /^(true|false)$/.test(word);
    return !isValue && !isSwitchValue && !DROPPED.test(word);
  });
  if (kept[0] === 'watch' || kept[0] === 'dev') kept[0] = 'run';
  const hasReporter = kept.some((word) => /^--reporter(=|$)/.test(word));
  const reporters = [...(hasReporter ? [] : ['default']), `${__dirname}/node_vitest_reporter.mjs`];
  const added = reporters.map((name) => `--reporter=${name}`);
  return [...kept, ...added, '--bail=0', '--run', ...given.slice(end)];
}

module.exports = { vitestArguments };
