GET /healthz: {}
GET /metrics: {}
GET /v1/runs:
  query limit: integer | default 50
  query cursor: string | null
  query status:
    '[]': '"queued" | "running" | "waiting" | "done" | "cancelled" | "interrupted" | "error"'
    (or): 'null'
  query verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked" | null'
  query repo: string | null
  query q: string | null
  query started_by: string | null
POST /v1/runs:
  header idempotency-key: string | null
  application/json: &POST-v1-runs
    multi_agent: boolean | default false
    model: string | null
    planner_model: string | null
    solver_model: string | null
    evaluator_model: string | null
    fallback_model: string | null
    checks:
      '[]': string
    check_timeout: integer | default 900
    guards:
      '[]': string
    detect_guard: boolean | default true
    suite_timeout: integer | default 300
    holdout: string | null
    accept:
      '[]': string
    allow_test_changes: boolean | default false
    require_proof: boolean | default false
    fail_on: '"any" | "fail" | default "any"'
    attempts: integer | default 1
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
    ask: '"never" | "high" | "medium" | default "never"'
    review_plan: boolean | default false
    rules: &rules-2
      '[]':
        path: string | null
        command: string | null
        action: '"allow" | "ask" | "stop"'
        (required): action
    core:
      '[]': string
    tools_off:
      '[]': string
    chat_edit: boolean | default false
    fast_path: boolean | default true
    detectors: boolean | default true
    max_rounds: integer | default 3
    auto_continue: integer | default 0
    continue_prompt: string
    continue_if_passes: string | null
    continue_if_fails: string | null
    judge: boolean | default false
    judge_model: string | null
    auto_retries: integer | null
    retry_wait: number | default 30
    recover_prompt: string
    max_steps: integer | default 200
    max_tokens: integer | null
    max_cost: number | null
    timeout: number | null
    exclude:
      '[]': string
    include:
      '[]': string
    sandbox: '"docker" | "bwrap" | default "docker"'
    image: string | null
    dockerfile: string | null
    setup: string | null
    setup_timeout: integer | default 1800
    install_changes: boolean | default false
    task: string
    repo: string | default "."
    ref: string | null
    upload:
      base: string
      holdout: string | null
      left_out:
        '[]':
          path: string
          why: '"cache" | "ignored" | "credential" | "excluded" | "too large" | "special file" | "unreadable" | "not checked out"'
          (required): path | why
      project:
        root: string | null
        place: string
        prefix: string | default ""
        checkout: string | null
        (required): place
        (or): 'null'
      commit: string | null
      issue: string | default ""
      session:
        earlier:
          '[]':
            task: string
            summary: string
            outcome: string
            is_foreign: boolean | default false
            run_id: string | null
            (required): task | summary | outcome
        set_aside: string | default ""
        users_files: string
        has_only_kept_checks: boolean | default false
        carried:
          kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | default "fix"'
          is_proven: boolean | default false
          proof:
            tests:
              '[]': string
            holdout: string | null
            has_open_request: boolean | default false
            (or): 'null'
          messages: integer | default 0
          (or): 'null'
        carried_files: string | null
        proven_files: string | null
        (required): users_files
        (or): 'null'
      provenance:
        ignored:
          '[]': string
        untrusted:
          '[]': string
        is_trusted: boolean | default false
      (required): base
      (or): 'null'
    attachments:
      '[]':
        name: string
        data: string
        (required): name | data
    (required): task
  (required): application/json
GET /v1/runs/{}: {}
DELETE /v1/runs/{}: {}
GET /v1/runs/{}/log:
  query before: integer | default 1073741824
  query limit: integer | default 500
  query describe: boolean | default false
GET /v1/runs/{}/transcripts/{}: {}
GET /v1/runs/{}/patch: {}
GET /v1/runs/{}/events:
  query after: integer | default 0
  query describe: boolean | default false
  header last-event-id: integer | default 0
POST /v1/runs/{}/cancel: {}
POST /v1/runs/{}/resume:
  application/json:
    model: string | null
    planner_model: string | null
    solver_model: string | null
    evaluator_model: string | null
    judge_model: string | null
    fallback_model: string | null
    max_steps: integer | null
    max_tokens: integer | null
    max_cost: number | null
    timeout: number | null
    ask: '"never" | "high" | "medium" | null'
    (or): 'null'
GET /v1/runs/{}/delivery: {}
POST /v1/runs/{}/apply:
  application/json:
    files:
      '[]': string
      (or): 'null'
    (or): 'null'
POST /v1/runs/{}/undo:
  application/json:
    files:
      '[]': string
      (or): 'null'
    (or): 'null'
POST /v1/runs/{}/pull-request:
  application/json:
    draft: boolean | default false
    branch: string | null
    (or): 'null'
POST /v1/runs/{}/follow-up: &POST-v1-runs-follow-up-2
  application/json:
    multi_agent: boolean | default false
    model: string | null
    planner_model: string | null
    solver_model: string | null
    evaluator_model: string | null
    fallback_model: string | null
    checks:
      '[]': string
    check_timeout: integer | default 900
    guards:
      '[]': string
    detect_guard: boolean | default true
    suite_timeout: integer | default 300
    holdout: string | null
    accept:
      '[]': string
    allow_test_changes: boolean | default false
    require_proof: boolean | default false
    fail_on: '"any" | "fail" | default "any"'
    attempts: integer | default 1
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
    ask: '"never" | "high" | "medium" | default "never"'
    review_plan: boolean | default false
    rules: *rules-2
    core:
      '[]': string
    tools_off:
      '[]': string
    chat_edit: boolean | default false
    fast_path: boolean | default true
    detectors: boolean | default true
    max_rounds: integer | default 3
    auto_continue: integer | default 0
    continue_prompt: string
    continue_if_passes: string | null
    continue_if_fails: string | null
    judge: boolean | default false
    judge_model: string | null
    auto_retries: integer | null
    retry_wait: number | default 30
    recover_prompt: string
    max_steps: integer | default 200
    max_tokens: integer | null
    max_cost: number | null
    timeout: number | null
    exclude:
      '[]': string
    include:
      '[]': string
    sandbox: '"docker" | "bwrap" | default "docker"'
    image: string | null
    dockerfile: string | null
    setup: string | null
    setup_timeout: integer | default 1800
    install_changes: boolean | default false
    task: string
    (required): task
  (required): application/json
POST /v1/runs/{}/messages:
  application/json:
    text: string
    (required): text
  (required): application/json
GET /v1/runs/{}/reviews: {}
POST /v1/runs/{}/reviews/{}:
  application/json:
    decision: '"approve" | "deny"'
    ack: boolean | default false
    comment: string | default ""
    plan:
      steps:
        '[]':
          goal: string
          files:
            '[]': string
          after:
            '[]': integer
            (or): 'null'
          (required): goal
      checks:
        '[]': string
      risk: '"low" | "medium" | "high" | null'
      kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
      (required): steps
      (or): 'null'
    (required): decision
  (required): application/json
POST /v1/runs/{}/accept:
  application/json:
    ids:
      '[]': string
    checkpoint: string | null
    (required): ids
  (required): application/json
GET /v1/runs/{}/checkpoints: {}
POST /v1/runs/{}/rollback:
  application/json:
    checkpoint: string | integer
    resume: boolean | default false
    (required): checkpoint
  (required): application/json
GET /v1/runs/{}/packs/{}: {}
GET /v1/runs/{}/conversation: {}
GET /v1/runs/{}/cited-file:
  query path: string
  (required): query path
GET /v1/sessions:
  query repo: string | null
POST /v1/sessions:
  application/json:
    name: string | null
    repo: string | default "."
  (required): application/json
POST /v1/sessions/file:
  query repo: string | default "."
  application/octet-stream: string
  (required): application/octet-stream
GET /v1/sessions/{}: {}
DELETE /v1/sessions/{}: {}
GET /v1/sessions/{}/runs/{}/events:
  query after: integer | default 0
  query limit: integer | default 500
GET /v1/sessions/{}/changes: {}
GET /v1/sessions/{}/patch: {}
GET /v1/sessions/{}/export: {}
GET /v1/sessions/{}/file: {}
POST /v1/sessions/{}/messages: *POST-v1-runs-follow-up-2
POST /v1/sessions/{}/accept: {}
POST /v1/sessions/{}/undo: {}
POST /v1/sessions/{}/rollback:
  application/json:
    run: string
    checkpoint: string | integer | null
    (required): run
  (required): application/json
POST /v1/sessions/{}/clear: {}
POST /v1/sessions/{}/save:
  application/json:
    name: string | null
  (required): application/json
GET /v1/learnings:
  query repo: string | null
  query run: string | null
POST /v1/learnings:
  application/json:
    kind: '"pattern" | "gotcha" | "decision" | "error-fix"'
    text: string
    repo: string | null
    run: string | null
    (required): kind | text
  (required): application/json
PATCH /v1/learnings/{}:
  application/json:
    kind: '"pattern" | "gotcha" | "decision" | "error-fix" | null'
    text: string | null
  (required): application/json
DELETE /v1/learnings/{}: {}
GET /v1/workspaces: {}
POST /v1/workspaces:
  application/json:
    name: string
    repositories:
      '[]':
        repo: string | default "."
        base: string | null
    issue: string | null
    issue_url: string | null
    settings: &settings
      multi_agent: boolean | default false
      model: string | null
      planner_model: string | null
      solver_model: string | null
      evaluator_model: string | null
      fallback_model: string | null
      checks:
        '[]': string
      check_timeout: integer | default 900
      guards:
        '[]': string
      detect_guard: boolean | default true
      suite_timeout: integer | default 300
      holdout: string | null
      accept:
        '[]': string
      allow_test_changes: boolean | default false
      require_proof: boolean | default false
      fail_on: '"any" | "fail" | default "any"'
      attempts: integer | default 1
      kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
      ask: '"never" | "high" | "medium" | default "never"'
      review_plan: boolean | default false
      rules: *rules-2
      core:
        '[]': string
      tools_off:
        '[]': string
      chat_edit: boolean | default false
      fast_path: boolean | default true
      detectors: boolean | default true
      max_rounds: integer | default 3
      auto_continue: integer | default 0
      continue_prompt: string
      continue_if_passes: string | null
      continue_if_fails: string | null
      judge: boolean | default false
      judge_model: string | null
      auto_retries: integer | null
      retry_wait: number | default 30
      recover_prompt: string
      max_steps: integer | default 200
      max_tokens: integer | null
      max_cost: number | null
      timeout: number | null
      exclude:
        '[]': string
      include:
        '[]': string
      sandbox: '"docker" | "bwrap" | default "docker"'
      image: string | null
      dockerfile: string | null
      setup: string | null
      setup_timeout: integer | default 1800
      install_changes: boolean | default false
      (or): 'null'
    (required): name
  (required): application/json
GET /v1/workspaces/{}: {}
PATCH /v1/workspaces/{}:
  application/json:
    settings: *settings
    unset:
      '[]': string
  (required): application/json
DELETE /v1/workspaces/{}: {}
GET /v1/workspaces/{}/patch:
  query only: string | null
POST /v1/workspaces/{}/messages:
  application/json:
    multi_agent: boolean | default false
    model: string | null
    planner_model: string | null
    solver_model: string | null
    evaluator_model: string | null
    fallback_model: string | null
    checks:
      '[]': string
    check_timeout: integer | default 900
    guards:
      '[]': string
    detect_guard: boolean | default true
    suite_timeout: integer | default 300
    holdout: string | null
    accept:
      '[]': string
    allow_test_changes: boolean | default false
    require_proof: boolean | default false
    fail_on: '"any" | "fail" | default "any"'
    attempts: integer | default 1
    kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
    ask: '"never" | "high" | "medium" | default "never"'
    review_plan: boolean | default false
    rules: *rules-2
    core:
      '[]': string
    tools_off:
      '[]': string
    chat_edit: boolean | default false
    fast_path: boolean | default true
    detectors: boolean | default true
    max_rounds: integer | default 3
    auto_continue: integer | default 0
    continue_prompt: string
    continue_if_passes: string | null
    continue_if_fails: string | null
    judge: boolean | default false
    judge_model: string | null
    auto_retries: integer | null
    retry_wait: number | default 30
    recover_prompt: string
    max_steps: integer | default 200
    max_tokens: integer | null
    max_cost: number | null
    timeout: number | null
    exclude:
      '[]': string
    include:
      '[]': string
    sandbox: '"docker" | "bwrap" | default "docker"'
    image: string | null
    dockerfile: string | null
    setup: string | null
    setup_timeout: integer | default 1800
    install_changes: boolean | default false
    task: string | null
  (required): application/json
POST /v1/workspaces/{}/sessions:
  application/json:
    name: string | null
  (required): application/json
POST /v1/workspaces/{}/update:
  application/json:
    only: string | null
    markers: boolean | default false
    (or): 'null'
POST /v1/workspaces/{}/accept:
  application/json:
    only: string | null
    branch: string | null
    (or): 'null'
POST /v1/workspaces/{}/undo: {}
GET /v1/workspaces/{}/tree: {}
GET /v1/workspaces/{}/file:
  query path: string
  (required): query path
GET /v1/workspaces/{}/costs: {}
GET /v1/schedules: {}
POST /v1/schedules:
  application/json:
    name: string
    cron: string | null
    at: string | null
    tz: string | null
    gate: string | null
    needs_approval: boolean | default false
    workspace: string | null
    run: *POST-v1-runs
    (required): name | run
  (required): application/json
GET /v1/schedules/{}/history:
  query limit: integer | default 50
POST /v1/schedules/{}/enable: {}
POST /v1/schedules/{}/disable: {}
DELETE /v1/schedules/{}: {}
GET /v1/chat/threads:
  query repo: string | null
  query workspace: string | null
POST /v1/chat/threads:
  application/json:
    repo: string | null
    workspace: string | null
  (required): application/json
GET /v1/chat/files:
  query repo: string | null
  query workspace: string | null
GET /v1/chat/file:
  query repo: string | null
  query workspace: string | null
  query path: string
  (required): query path
GET /v1/chat/threads/{}: {}
PATCH /v1/chat/threads/{}:
  application/json:
    title: string
    (required): title
  (required): application/json
DELETE /v1/chat/threads/{}: {}
POST /v1/chat/threads/{}/questions:
  application/json:
    text: string
    files:
      '[]': string
    quotes:
      '[]': string
    edit: boolean | null
    (required): text
  (required): application/json
POST /v1/chat/threads/{}/change: *POST-v1-runs-follow-up-2
POST /v1/chat/edits/{}/{}: {}
GET /v1/providers: {}
GET /v1/providers/{}/models: {}
POST /v1/render/markdown: &POST-v1-render-markdown
  application/json:
    text: string
    path: string | default ""
    (required): text
  (required): application/json
POST /v1/render/code: *POST-v1-render-markdown
POST /v1/render/diff: *POST-v1-render-markdown
GET /v1/server: {}
GET /v1/tables: {}
GET /v1/audit:
  query limit: integer | default 100
  query cursor: integer | null
  query person: string | null
