// Records Jest's results. Every way to start Jest, such as `react-scripts test`, comes to `runCLI` of `@jest/core`.
'use strict';

const { checkJestFile } = require('./node_canary.cjs');
const { Run, isInsideTest } = require('./node_records.cjs');

// These replace the project's options, which could end the run early, leave tests out, or accept any snapshot.
const WHOLE_RUN = {
  bail: 0,
  changedFilesWithAncestor: false,
  changedSince: undefined,
  lastCommit: false,
  onlyChanged: false,
  onlyFailures: false,
  updateSnapshot: false,
  watch: false,
  watchAll: false,
};

function outcomeOf(test) {
  if (test.status === 'passed') return test.failing ? 'xfailed' : 'passed';
  return test.status === 'failed' ? 'failed' : 'skipped';
}

function recordFile(run, file) {
  // Several of Jest's projects may run one file.
  const label = file.displayName && (file.displayName.name || file.displayName);
  const project = label ? `[${label}]` : '';
  for (const test of file.testResults) {
    const id = run.newId(file.testFilePath, [project, ...test.ancestorTitles, test.title]);
    run.add(id, outcomeOf(test), test.failureMessages);
  }
  if (file.testExecError) {
    run.add(run.newId(file.testFilePath, [project]), 'unloadable', [file.failureMessage || file.testExecError]);
  }
}

// Returns a copy of the module, whose own exports cannot be changed.
function watchJest(core) {
  async function runCLI(options, projects) {
    if (isInsideTest() || options.listTests || options.showConfig || options.clearCache) {
      return core.runCLI(options, projects);
    }
    const run = new Run('jest');
    const answer = await core.runCLI({ ...options, ...WHOLE_RUN }, projects);
    const { numTotalTestSuites, runExecError, testResults, wasInterrupted } = answer.results;
    for (const file of testResults) recordFile(run, file);
    if (!wasInterrupted && !runExecError && testResults.length >= numTotalTestSuites) run.end();
    return answer;
  }
  return Object.defineProperty({ ...core, runCLI }, '__esModule', { value: true });
}

// Jest has a test framework, such as `jest-circus`, run each file. Returns one that tries the canary afterwards.
function withCanary(loaded) {
  const runFile = loaded.default || loaded;
  if (typeof runFile !== 'function') return loaded;
  return async (...given) => {
    const result = await runFile(...given);
    const [, , environment, runtime] = given;
    checkJestFile(environment, runtime);
    return result;
  };
}

module.exports = { watchJest, withCanary };
