Result:
  proof: '"red_to_green" | "no_regression" | "none"'
  kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
  reasons:
    '[]': string
  findings: &findings-2
    '[]':
      id: string
      rule: string
      severity: '"fail" | "sign_off" | "unverified" | "note"'
      path: string | null
      line: integer | null
      message: string
      remedy: string
      accepted_by: string | null
  confirmed:
    '[]': string
  functions: &functions-2
    '[]':
      path: string
      name: string
      line: integer
      tests:
        '[]': string
      test_count: integer | null
      lines_run:
        '[]': integer
      lines_not_run:
        '[]': integer
      is_tested: boolean
  checks: &checks-2
    '[]':
      command: string
      origin: '"check" | "guard" | "suite" | "plan"'
      runners:
        '[]': string
      before:
        exit_code: integer | null
        passed: integer
        failed: integer
        skipped: integer
      after:
        exit_code: integer | null
        passed: integer
        failed: integer
        skipped: integer
      fixed:
        '[]': string
      broken:
        '[]': string
      flaky:
        '[]': string
      vanished:
        '[]': string
      newly_skipped:
        '[]': string
      already_failing:
        '[]': string
  not_checked:
    '[]': string
  changed_judges:
    '[]': string
  holdout_failed:
    '[]': string
  evaluated: boolean
  run_id: string | null
  status: '"queued" | "running" | "waiting" | "done" | "cancelled" | "interrupted" | "error"'
  phase: '"planning" | "editing" | "testing" | "reviewing" | null'
  verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked" | null'
  checkpoint: string | null
  title: string
  summary: string
  patch: string | null
  files: &files-2
    '[]':
      path: string
      added: integer
      removed: integer
      risk: '"low" | "medium" | "high"'
      change: '"added" | "modified" | "deleted" | "renamed"'
      old_path: string | null
      binary: boolean
      concerns:
        '[]': string
      importers: integer
      collateral: boolean
  usage: &usage
    model_calls: integer
    input_tokens: integer
    cached_tokens: integer
    output_tokens: integer
    cost_usd: number | null
  error: string | null
  exit_code: integer | null
  resumable: boolean
  task: string
  repo: string
  workdir: string
  applied: boolean
  branch: string | null
  forge_url: string | null
  pull_request: string | null
  left_out: &left_out-2
    '[]':
      path: string
      why: '"cache" | "ignored" | "credential" | "excluded" | "too large" | "special file" | "unreadable" | "not checked out"'
  warnings:
    '[]': string
  started: string | null
  started_by: string | null
  seconds: number
  worker: string | null
  session: string | null
  workspace: string | null
  by_hand: boolean
  plan:
    '[]':
      goal: string
      state: '"todo" | "edited" | "done"'
  working_set:
    '[]': string
  checkpoints: integer
  reviews:
    '[]':
      review: string
      about: '"edit" | "command" | "plan" | "continuation" | "start"'
      risk: '"low" | "medium" | "high"'
      reasons:
        '[]': string
      before: string
      files: *files-2
      command: string | null
      plan: &plan
        steps:
          '[]':
            goal: string
            files:
              '[]': string
            after:
              '[]': integer
              (or): 'null'
        checks:
          '[]': string
        risk: '"low" | "medium" | "high" | null'
        kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
        (or): 'null'
  citations:
    '[]':
      text: string
      path: string
      start: integer
      end: integer
      fault: string | null
  context:
    tokens: integer
    window: integer | null
    (or): 'null'
Event:
  type run_started:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    task: string
    repo: string
    options: &options
      multi_agent: boolean
      model: string | null
      planner_model: string | null
      solver_model: string | null
      evaluator_model: string | null
      fallback_model: string | null
      checks:
        '[]': string
      check_timeout: integer
      guards:
        '[]': string
      detect_guard: boolean
      suite_timeout: integer
      holdout: string | null
      accept:
        '[]': string
      allow_test_changes: boolean
      require_proof: boolean
      fail_on: '"any" | "fail"'
      attempts: integer
      kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
      ask: '"never" | "high" | "medium"'
      review_plan: boolean
      rules:
        '[]':
          path: string | null
          command: string | null
          action: '"allow" | "ask" | "stop"'
      core:
        '[]': string
      tools_off:
        '[]': string
      chat_edit: boolean
      fast_path: boolean
      detectors: boolean
      max_rounds: integer
      auto_continue: integer
      continue_prompt: string
      continue_if_passes: string | null
      continue_if_fails: string | null
      judge: boolean
      judge_model: string | null
      auto_retries: integer | null
      retry_wait: number
      recover_prompt: string
      max_steps: integer
      max_tokens: integer | null
      max_cost: number | null
      timeout: number | null
      exclude:
        '[]': string
      include:
        '[]': string
      sandbox: '"docker" | "bwrap"'
      image: string | null
      dockerfile: string | null
      setup: string | null
      setup_timeout: integer
      install_changes: boolean
    verify_against: string | null
    job: '"verify" | "review" | "revise"'
    base_name: string
    has_users_task: boolean
    forge_url: string | null
    threads:
      '[]': string
    seen_comments:
      '[]': string
    comments: boolean
    holdout_in_project: string | null
    origin: '"folder" | "upload" | "git" | "session"'
    ref: string | null
    session: string | null
    earlier:
      '[]':
        task: string
        summary: string
        outcome: string
        is_foreign: boolean
        run_id: string | null
    earlier_runs:
      '[]':
        run_id: string
        events: integer
    changed_meanwhile:
      paths:
        '[]': string
      count: integer
      were_replaced: boolean
      (or): 'null'
    set_aside: string
    carried:
      kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
      is_proven: boolean
      proof:
        tests:
          '[]': string
        holdout: string | null
        has_open_request: boolean
        (or): 'null'
      messages: integer
      (or): 'null'
    has_only_kept_checks: boolean
    workspace: string | null
    issue: string
    by_hand: boolean
    commands:
      '[]':
        command: string
        exit_code: integer | null
        output: string
        exclude:
          '[]': string
        holdout: string | null
    whole_repository: boolean
    request: string | null
    trigger:
      schedule: string
      gate: string | null
      needs_approval: boolean
      (or): 'null'
    pictures: &pictures
      '[]':
        name: string
        media_type: '"image/png" | "image/jpeg" | "image/gif" | "image/webp"'
        data: string
    is_clients_message: boolean
    server: string | null
    started_by: string | null
    is_limited: boolean
    provenance:
      ignored:
        '[]': string
      untrusted:
        '[]': string
      is_trusted: boolean
      (or): 'null'
  type resumed:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    options: *options
  type queued:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
  type claimed:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    worker: string
  type cancel:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    post: integer
    by: string | null
  type said:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    post: integer
    by: string | null
    text: string
  type review_request:
    review: string
    about: '"edit" | "command" | "plan" | "continuation" | "start"'
    risk: '"low" | "medium" | "high"'
    reasons:
      '[]': string
    before: string
    files: *files-2
    command: string | null
    plan: *plan
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    checkpoint: string | null
    diff: string
    call_id: string | null
  type review_decision:
    decision: '"approve" | "deny"'
    ack: boolean
    comment: string
    plan: *plan
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    post: integer
    by: string | null
    review: string
  type rolled_back:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    to: integer
    by: string | null
  type prepared:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    base: string
    prefix: string
    commit: string | null
    image: string
    built:
      '[]': string
    failed_setups:
      '{}': string
    has_services: boolean
    hosts:
      '{}': string
    holdout: string | null
    left_out: *left_out-2
    project:
      root: string | null
      place: string
      prefix: string
      checkout: string | null
      (or): 'null'
    users_files: string | null
    carried: string | null
    proven: string | null
    workdir: string
    included: string | null
    ignored_guidance: string | null
  type note:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    follows_pause: boolean
    text: string
    is_warning: boolean
  type phase:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    phase: '"planning" | "editing" | "testing" | "reviewing"'
  type turn_started:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    job: string
    checkpoint: string
  type message:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    speaker: '"system" | "user" | "assistant"'
    text: string
    calls:
      '[]':
        id: string
        name: string
        arguments: string
    reasoning: string
    cut: boolean
    carried:
      model: string
      value: object
      bound: boolean
      (or): 'null'
    relays: integer
    pictures: *pictures
  type usage:
    input_tokens: integer
    cached_tokens: integer
    cache_write_tokens: integer
    output_tokens: integer
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    model: string
    server: string
    cost_usd: number | null
    request_bytes: integer
    window: integer | null
    refused: boolean
  type compacted:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    masked_before: integer
    dropped_before: integer
    summary: string
    masked_through: string | null
    summarised_through: string | null
  type tool_call:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    call_id: string
    tool: string
    subject: string
  type tool_result:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    call_id: string
    output: string
    is_error: boolean
    pictures: *pictures
  type file_read:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    call_id: string
    output: string
    is_error: boolean
    pictures: *pictures
    path: string
  type command_run:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    call_id: string
    output: string
    is_error: boolean
    pictures: *pictures
    command: string
    exit_code: integer | null
  type checkpoint:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    checkpoint: string
    label: string
  type file_edit:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    path: string
    diff: string
    checkpoint: string
    added: integer
    removed: integer
  type left_out:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    files: *left_out-2
    cleared:
      '[]': string
  type turn_ended:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    ending: string
    result: object
  type plan:
    steps:
      '[]':
        goal: string
        files:
          '[]': string
        after:
          '[]': integer
          (or): 'null'
    checks:
      '[]': string
    risk: '"low" | "medium" | "high" | null'
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
  type kind:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
    message_count: integer
  type stage_ended:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    attempt: integer
    stage: integer
    checkpoint: string
    conflicts:
      '[]': string
    summary: string
    title: string
    is_reply: boolean
    obstacle: string | null
    left_out: *left_out-2
  type patch:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    checkpoint: string
    files: *files-2
    summary: string
    title: string
    left_out: *left_out-2
    citations:
      '[]':
        text: string
        path: string
        start: integer
        end: integer
        fault: string | null
  type check_run:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    command: string
    checkpoint: string
    tree: '"base" | "patched" | "original tests" | "new tests on base" | "new tests on earlier work" | "holdout on base" | "holdout" | "evaluator''s tests on base" | "evaluator''s tests"'
    again: integer
    exit_code: integer | null
    output: string
    seconds: number
    report:
      runners:
        '[]': string
      tests:
        '{}': '"passed" | "failed" | "skipped" | "unloadable" | "xfailed" | "xpassed"'
      details:
        '{}': string
      unfinished: boolean
      tampering:
        '[]': string
      patched_by:
        '[]': string
      plugins:
        '[]': string
      test_files:
        '[]': string
      failing_parts:
        '{}': integer
      failing_cases:
        '{}':
          '[]': string
      whole_suite: boolean
      has_doctests: boolean
      admits_failure: string
    rewrote:
      '[]': string
    out_of_memory: boolean
    service_failure: string
    selection:
      '[]': string
    cached_from: string | null
  type gate:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    attempt: integer
    judgement: &judgement
      proof: '"red_to_green" | "no_regression" | "none"'
      kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
      reasons:
        '[]': string
      findings: *findings-2
      confirmed:
        '[]': string
      functions: *functions-2
      checks: *checks-2
      not_checked:
        '[]': string
      changed_judges:
        '[]': string
      holdout_failed:
        '[]': string
      evaluated: boolean
      checkpoint: string
      verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked"'
      feedback: string
    is_second: boolean
  type round_ended:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    attempt: integer
    replan: boolean
    is_continued: boolean
    judgement: *judgement
  type precondition:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    refusal: string | null
    output: string
  type continuation:
    decision: '"continue" | "pause" | "stop"'
    reason: string
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    by: '"rule" | "judge"'
    cost_usd: number | null
    round: integer
    checkpoint: string | null
    failing: integer | null
    fixed: integer
    steps_done: integer
    has_progress: boolean
  type verdict:
    proof: '"red_to_green" | "no_regression" | "none"'
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
    reasons:
      '[]': string
    findings: *findings-2
    confirmed:
      '[]': string
    functions: *functions-2
    checks: *checks-2
    not_checked:
      '[]': string
    changed_judges:
      '[]': string
    holdout_failed:
      '[]': string
    evaluated: boolean
    checkpoint: string
    verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked"'
    feedback: string
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    out_of_budget: boolean
  type accepted:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    checkpoint: string
    ids:
      '[]': string
    verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked"'
    by: string
  type applied:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    repo: string
    files:
      '[]': string
    applied: boolean
    by: string | null
  type published:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    branch: string
    pull_request: string | null
    by: string | null
  type error:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    message: string
  type run_finished:
    seq: integer
    run_id: string
    time: string
    role: string | null
    conversation: string | null
    result: Result
Scores:
  out: string
  configurations:
    '[]':
      configuration: string
      predictions: string
      tasks: integer
      skipped: integer
      errors: integer
      pending: integer
      graded: integer
      solved: integer
      proven: integer
      false_passes: integer
      false_refusals: integer
      median_model_calls: number | null
      usage: *usage
      seconds: number
      median_seconds: number | null
  comparison:
    graded_in_both: integer
    solved_only_by:
      '{}':
        '[]': string
    (or): 'null'
  trials:
    '[]':
      task: string
      configuration: string
      fingerprint: string
      status: '"solved" | "unsolved" | "skipped" | "error" | "ungraded"'
      reason: string
      run_id: string | null
      verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked" | null'
      proof: '"red_to_green" | "no_regression" | "none"'
      usage: *usage
      seconds: number
      inputs:
        repository: string | null
        hidden_tests: string | null
        image: string | null
MCP server:
  name: string
  target: string
  status: '"connected" | "failed" | "disabled"'
  roles:
    '[]': string
  tools:
    '[]':
      name: string
      own_name: string
      read_only: boolean
  warnings:
    '[]': string
