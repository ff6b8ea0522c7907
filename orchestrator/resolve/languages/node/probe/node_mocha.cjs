// Records Mocha's results from its runner's events, so the project's own reporter stays as it is.
'use strict';

const { Run, isInsideTest, write } = require('./node_records.cjs');

// Code under test that replaces one of these decides what is reported.
const GUARDED = { Runner: ['fail', 'runTest', 'emit'], Runnable: ['run'] };

// One run, which begins as its files start to load.
class MochaRun extends Run {
  constructor(mocha) {
    super('mocha');
    this.mocha = mocha;
    this.ids = new Map();
    this.isRunning = false;
    let loading;
    mocha.suite.on('pre-require', (_, file) => {
      loading = file;
    });
    mocha.suite.on('post-require', () => {
      loading = undefined;
    });
    // Mocha gives up at the first file that does not load.
    process.on('exit', () => loading && this.add(this.newId(loading, []), 'unloadable'));
  }

  record(test, outcome, error) {
    // A test can pass and then fail, as when it calls `done` twice.
    if (!this.ids.has(test)) this.ids.set(test, this.newId(test.file, test.titlePath()));
    this.add(this.ids.get(test), outcome, error && [error]);
  }

  follow(runner, onEnd) {
    this.isRunning = true;
    runner.on('pass', (test) => this.record(test, 'passed'));
    runner.on('pending', (test) => this.record(test, 'skipped'));
    // After a hook has failed, Mocha passes over the rest of its suite without a word.
    runner.on('fail', (test, error) => this.record(test, test.type === 'test' ? 'failed' : 'unloadable', error));
    runner.once('end', () => {
      onEnd();
      if (!runner._abort) this.end();
    });
  }
}

// Returns a function that reports each guarded method that has been replaced since.
function guardMethods(Mocha) {
  const methods = Object.entries(GUARDED).flatMap(([owner, names]) =>
    names.map((name) => ({ owner, name, original: Mocha[owner].prototype[name] })),
  );
  return () => {
    for (const { owner, name, original } of methods) {
      if (Mocha[owner].prototype[name] !== original) write({ tampering: `Mocha's ${owner}.${name} was replaced` });
    }
  };
}

function watchMocha(Mocha) {
  const { bail } = Mocha.Suite.prototype;
  const { run } = Mocha.prototype;
  const reportTampering = guardMethods(Mocha);
  let current;

  // Begins a run unless one is under way. Returns whether this instance's run is the one to follow.
  function begin(mocha) {
    if (!isInsideTest()) current = new MochaRun(mocha);
    return current && current.mocha === mocha && !current.isRunning;
  }

  for (const name of ['loadFiles', 'loadFilesAsync']) {
    const load = Mocha.prototype[name];
    if (!load) continue;
    Mocha.prototype[name] = function (...given) {
      begin(this);
      return load.apply(this, given);
    };
  }

  Mocha.Suite.prototype.bail = function (...given) {
    const isOwnRun = !isInsideTest() || (current && !current.isRunning);
    return given.length && isOwnRun ? bail.call(this, false) : bail.apply(this, given);
  };

  Mocha.prototype.run = function (...given) {
    if (!begin(this)) return run.apply(this, given);
    this.options.bail = false;
    // The reporter is the first to be given the runner, before any event.
    const Reporter = this._reporter;
    this._reporter = function followedReporter(runner, options) {
      current.follow(runner, reportTampering);
      return new Reporter(runner, options);
    };
    try {
      return run.apply(this, given);
    } finally {
      this._reporter = Reporter;
    }
  };
}

module.exports = { watchMocha };
