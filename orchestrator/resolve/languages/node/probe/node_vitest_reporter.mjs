// Records Vitest's results. Before version 3 Vitest calls only the older methods, and from 4 on only the newer.
import { createRequire } from 'node:module';

const { Run } = createRequire(`${process.env.RESOLVE_PROBE}/`)('./node_records.cjs');

function outcomeOf(test) {
  const state = test.result ? test.result.state : test.mode;
  if (state === 'pass') return test.fails ? 'xfailed' : 'passed';
  return { fail: 'failed', skip: 'skipped', todo: 'skipped' }[state];
}

export default class ProbeReporter {
  onPathsCollected() {
    this.onTestRunStart();
  }

  onTestRunStart() {
    if (!this.run) this.run = new Run('vitest');
  }

  onTestRunEnd(modules, errors, reason) {
    const files = modules.map((module) => module.task);
    this.finish(files, errors, reason !== 'interrupted');
  }

  onFinished(files, errors) {
    this.finish(files || [], errors || [], true);
  }

  finish(files, errors, isWhole) {
    if (this.hasFinished) return;
    this.hasFinished = true;
    this.isWhole = isWhole;
    this.onTestRunStart();
    for (const file of files) this.recordSuite(file, file.filepath, file.projectName ? [`[${file.projectName}]`] : []);
    // Such an error may be the death of a worker, which takes its tests with it.
    if (errors.length) this.run.add('Unhandled errors', 'unloadable', errors);
    if (this.isWhole) this.run.end();
  }

  recordSuite(suite, path, names, isBroken = false) {
    // A suite has errors of its own if it did not load, or if one of its hooks threw.
    const errors = (suite.result && suite.result.errors) || [];
    if (errors.length) this.run.add(this.run.newId(path, names), 'unloadable', errors);
    const isLeftOut = isBroken || errors.length > 0 || suite.mode === 'skip' || suite.mode === 'todo';
    if (!suite.result && !isLeftOut) this.isWhole = false;
    for (const task of suite.tasks) {
      if (task.type === 'suite') {
        this.recordSuite(task, path, [...names, task.name], isLeftOut);
        continue;
      }
      const outcome = outcomeOf(task) || (isLeftOut && 'skipped');
      if (outcome) this.run.add(this.run.newId(path, [...names, task.name]), outcome, task.result && task.result.errors);
      else this.isWhole = false;
    }
  }
}
