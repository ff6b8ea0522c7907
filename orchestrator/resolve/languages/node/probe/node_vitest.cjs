// Gives Vitest's command line the probe's reporter, and takes out what would keep it from running all tests once.
'use strict';

const OTHER_COMMAND = /^(list|bench|init|doctor|complete)$/;
const RUNS_NO_TESTS = /^(--version|-v|--help|-h|--clearCache|--listTags)$/;
const DROPPED = /^(--bail|--changed|--watch|-w|--ui|--run|--update|-u)(=.*)?$/;

function runsTests(given) {
  // Such a word may also be an option's value or a filter, as in `vitest run --project bench`.
  const takesValue = (word) => /^-[^=]*$/.test(word) && !/^(--run|--watch|-w|--no-.*)$/.test(word);
  const command = given.find((word, index) => !word.startsWith('-') && !takesValue(given[index - 1]));
  return !OTHER_COMMAND.test(command) && !given.some((word) => RUNS_NO_TESTS.test(word));
}

function vitestArguments(given) {
  if (!runsTests(given)) return given;
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const own = given.slice(0, end);
  const kept = own.filter((word, index) => {
    const isValue = ['--bail', '--changed'].includes(own[index - 1]) && !word.startsWith('-');
    const isSwitchValue = DROPPED.test(own[index - 1]) && /^(true|false|all|new|none)$/.test(word);
    return !isValue && !isSwitchValue && !DROPPED.test(word);
  });
  if (kept[0] === 'watch' || kept[0] === 'dev') kept[0] = 'run';
  const hasReporter = kept.some((word) => /^--reporter(=|$)/.test(word));
  const reporters = [...(hasReporter ? [] : ['default']), `${__dirname}/node_vitest_reporter.mjs`];
  const added = reporters.map((name) => `--reporter=${name}`);
  return [...kept, ...added, '--bail=0', '--run', ...given.slice(end)];
}

module.exports = { vitestArguments };
