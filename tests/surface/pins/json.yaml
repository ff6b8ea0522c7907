resolve (refused): Result
resolve runs list:
  runs:
    '[]': Result
  next: 'null'
resolve runs show: Result
resolve runs transcript:
  messages:
    '[]':
      role: string
      content: string
      agent: string
      tool_calls:
        '[]':
          id: string
          type: string
          function:
            name: string
            arguments: string
      tool_call_id: string
resolve runs diff:
  run_id: string
  diff: string
resolve runs export:
  schema_version: string
  session_id: string
  trajectory_id: string
  agent:
    name: string
    version: string
    model_name: string
  steps:
    '[]':
      step_id: integer
      timestamp: string
      source: string
      message: string
      llm_call_count: integer
      observation:
        results:
          '[]':
            subagent_trajectory_ref:
              '[]':
                trajectory_id: string
            content: string
            extra:
              exit_code: integer
              tree: string
  final_metrics: &final_metrics
    total_prompt_tokens: integer
    total_completion_tokens: integer
    total_cached_tokens: integer
    total_cost_usd: number
    total_steps: integer
  notes: string
  extra:
    result: Result
  subagent_trajectories:
    '[]':
      schema_version: string
      session_id: string
      trajectory_id: string
      agent:
        name: string
        version: string
        model_name: string
      steps:
        '[]':
          step_id: integer
          timestamp: string
          source: string
          message: string
          llm_call_count: integer
          tool_calls:
            '[]':
              tool_call_id: string
              function_name: string
              arguments:
                steps:
                  '[]':
                    goal: string
                path: string
                command: string
                kind: string
                text: string
                content: string
                summary: string
                old_string: string
                new_string: string
                verdict: string
                reasons:
                  '[]': string
          model_name: string
          metrics:
            prompt_tokens: integer
            completion_tokens: integer
            cached_tokens: integer
            cost_usd: number
          observation:
            results:
              '[]':
                source_call_id: string
                content: string
                extra:
                  is_error: boolean
                  exit_code: integer
          extra:
            context_management:
              type: string
              boundary: string
            edits:
              '[]':
                path: string
                diff: string
      final_metrics: *final_metrics
resolve runs checkpoints:
  checkpoints:
    '[]':
      number: integer
      checkpoint: string
      seq: integer
      time: string
      label: string
      files:
        '[]': string
      is_current: boolean
resolve runs say: Result
resolve runs approve: Result
resolve: Result
resolve runs deny: Result
resolve runs rollback: Result
resolve runs cancel: Result
resolve runs rm:
  removed:
    '[]': string
resolve verify: Result
resolve runs accept: Result
resolve apply:
  run_id: string
  repo: string
  files:
    '[]': string
  unchanged: {}
  applied: boolean
  warning: string
resolve undo:
  run_id: string
  repo: string
  files:
    '[]': string
  unchanged: {}
  applied: boolean
  warning: 'null'
resolve sessions list:
  sessions:
    '[]':
      index: integer
      id: string
      name: string
      repo: string
      title: string
      messages: integer
      used: string
resolve sessions show: &resolve-sessions-show
  id: string
  name: string
  repo: string
  workspace: string
  turns:
    '[]':
      run_id: string
      result: Result
      events: integer
      conflicts: {}
      is_foreign: boolean
      is_void: boolean
  cost: &cost
    model_calls: integer
    input_tokens: integer
    cached_tokens: integer
    output_tokens: integer
    cost_usd: number
  can_undo: boolean
  can_undo_rollback: boolean
  changes: &changes
    files: &files-2
      '[]':
        path: string
        added: integer
        removed: integer
        risk: string
        change: string
        old_path: 'null'
        binary: boolean
        concerns: {}
        importers: integer
        collateral: boolean
    doubts: {}
resolve sessions open: *resolve-sessions-show
resolve sessions diff:
  session: string
  diff: string
resolve sessions export:
  session: string
  markdown: string
resolve sessions save:
  saved: string
resolve sessions accept: &resolve-sessions-accept
  files: *files-2
  doubts:
    '[]': string
resolve sessions undo: &resolve-sessions-undo
  files:
    '[]':
      path: string
      added: integer
      removed: integer
      risk: string
      change: string
      old_path: 'null'
      binary: boolean
      concerns:
        '[]': string
      importers: integer
      collateral: boolean
  doubts: {}
resolve sessions rollback:
  id: string
  name: string
  repo: string
  workspace: string
  turns: {}
  cost: *cost
  can_undo: boolean
  can_undo_rollback: boolean
  reverted_files:
    '[]': string
  kept_files: {}
  changes:
    files: {}
    doubts: {}
resolve sessions clear:
  id: string
  name: string
  repo: string
  workspace: string
  turns: {}
  cost: *cost
  can_undo: boolean
  can_undo_rollback: boolean
  changes:
    files: {}
    doubts: {}
resolve sessions new:
  id: string
  name: 'null'
  repo: string
  workspace: string
  turns: {}
  cost: &cost-2
    model_calls: integer
    input_tokens: integer
    cached_tokens: integer
    output_tokens: integer
    cost_usd: 'null'
  can_undo: boolean
  can_undo_rollback: boolean
  changes:
    files: {}
    doubts: {}
resolve sessions rm:
  removed:
    '[]': string
resolve chat:
  thread: string
  answer: string
  citations:
    '[]':
      path: string
      start: integer
      end: integer
  broken_citations:
    '[]':
      text: string
      fault: string
  attached:
    '[]': string
  status: string
  steps:
    '[]':
      tool: string
      subject: string
      output: string
      is_error: boolean
  error: 'null'
  edits: &edits-2
    '[]': &edits
      id: string
      path: string
      line: integer
      diff: string
      state: string
      offset: integer
      old: string
      new: string
      before: string
      after: string
      secret_lengths: {}
  usage: *cost
resolve chat --list:
  threads:
    '[]':
      id: string
      subject:
        repo: string
        workspace: 'null'
      title: string
      used: string
      questions: integer
      usage: *cost
resolve chat --show: &resolve-chat-show
  id: string
  subject:
    repo: string
    workspace: 'null'
  title: string
  exclude: {}
  used: string
  turns:
    '[]':
      question:
        text: string
        files:
          '[]': string
        quotes: {}
      asked_by: 'null'
      status: string
      steps:
        '[]':
          tool: string
          subject: string
          output: string
          is_error: boolean
      answer: string
      error: 'null'
      citations:
        '[]':
          text: string
          path: string
          start: integer
          end: integer
          fault: string
      edits: *edits-2
      usage: *cost
  usage: *cost
resolve chat --rename: *resolve-chat-show
resolve chat --reject: *edits
resolve chat --delete: *resolve-chat-show
resolve workspaces list:
  workspaces:
    '[]':
      id: string
      name: string
      repositories:
        '[]':
          name: string
          place: string
          base: string
          prefix: string
      commits:
        project: string
      settings:
        checks:
          '[]': string
        detect_guard: boolean
      issue:
        title: string
        text: string
        url: 'null'
      sessions: &sessions-4
        '[]':
          index: integer
          id: string
          name: 'null'
          repo: string
          title: string
          messages: integer
          used: string
      last_run: Result
      cost: *cost
resolve workspaces show:
  id: string
  name: string
  repositories:
    '[]':
      name: string
      place: string
      base: string
      prefix: string
  commits:
    project: string
  settings:
    checks:
      '[]': string
    detect_guard: boolean
  issue:
    title: string
    text: string
    url: 'null'
  sessions: *sessions-4
  last_run: Result
  cost: *cost
  changes: *changes
  can_undo: boolean
resolve workspaces diff:
  workspace: string
  diff: string
resolve workspaces set:
  id: string
  name: string
  repositories:
    '[]':
      name: string
      place: string
      base: string
      prefix: string
  commits:
    project: string
  settings:
    checks:
      '[]': string
    detect_guard: boolean
    max_steps: integer
  issue:
    title: string
    text: string
    url: 'null'
  sessions: *sessions-4
  last_run: Result
  cost: *cost
  changes: *changes
  can_undo: boolean
resolve workspaces update:
  moved: {}
  conflicts: {}
resolve workspaces accept: *changes
resolve workspaces accept (to files): *resolve-sessions-accept
resolve workspaces undo: *resolve-sessions-undo
resolve workspaces new:
  id: string
  name: string
  repositories:
    '[]':
      name: string
      place: string
      base: string
      prefix: string
  commits:
    project: string
  settings: {}
  issue: 'null'
  sessions: *sessions-4
  last_run: 'null'
  cost: *cost-2
  changes:
    files: {}
    doubts: {}
  can_undo: boolean
resolve workspaces rm:
  removed:
    '[]': string
resolve schedules list:
  schedules:
    '[]':
      name: string
      enabled: boolean
      next_run: 'null'
      why_off: string
      cron: string
      at: string
      tz: string
      message: string
      repo: string
      workspace: 'null'
      gate: string
      needs_approval: boolean
      options:
        checks:
          '[]': string
        detect_guard: boolean
      last: &last
        slot: string
        started: string
        ended: string
        status: string
        reason: string
        run_id: string
        verdict: string
        cost_usd: number
      started_by: 'null'
resolve schedules history:
  history:
    '[]': *last
  under_way: {}
resolve schedules add:
  name: string
  enabled: boolean
  next_run: string
  why_off: 'null'
  cron: 'null'
  at: string
  tz: string
  message: string
  repo: string
  workspace: 'null'
  gate: 'null'
  needs_approval: boolean
  options: {}
  last: 'null'
  started_by: 'null'
resolve schedules enable:
  name: string
  enabled: boolean
  next_run: string
  why_off: 'null'
  cron: string
  at: 'null'
  tz: string
  message: string
  repo: string
  workspace: 'null'
  gate: 'null'
  needs_approval: boolean
  options: {}
  last: 'null'
  started_by: 'null'
resolve schedules disable:
  name: string
  enabled: boolean
  next_run: 'null'
  why_off: string
  cron: string
  at: 'null'
  tz: string
  message: string
  repo: string
  workspace: 'null'
  gate: 'null'
  needs_approval: boolean
  options: {}
  last: 'null'
  started_by: 'null'
resolve schedules rm:
  removed:
    '[]': string
resolve learnings list:
  learnings:
    '[]':
      id: string
      project:
        root: string
        place: string
        prefix: string
        checkout: 'null'
      kind: string
      text: string
      author: string
      run_id: string
      verdict: string
      time: string
resolve learnings add: &resolve-learnings-add
  id: string
  project:
    root: string
    place: string
    prefix: string
    checkout: 'null'
  kind: string
  text: string
  author: string
  run_id: 'null'
  verdict: 'null'
  time: string
resolve learnings edit: *resolve-learnings-add
resolve learnings rm:
  removed:
    '[]': string
resolve codegen list:
  detectors:
    '[]':
      name: string
      keywords:
        '[]': string
      code: string
      examples:
        '[]':
          text: string
          answer: string
      question: string
      run_id: string
      created: string
      project:
        root: string
        place: string
        prefix: string
        checkout: 'null'
resolve codegen delete:
  removed:
    '[]': string
resolve codegen clear:
  removed: {}
resolve tokens add:
  name: string
  scope: string
  token: string
resolve tokens list:
  tokens:
    '[]':
      name: string
      scope: string
      repos: {}
      created: string
resolve tokens rm:
  removed:
    '[]': string
resolve skills:
  skills:
    '[]':
      name: string
      description: string
      triggers:
        '[]': string
      path: string
  problems: {}
resolve skills show:
  name: string
  description: string
  triggers: {}
  path: string
  body: string
resolve mcp add: &resolve-mcp-add
  servers:
    '[]':
      name: string
      target: string
      status: string
      roles:
        '[]': string
      tools: {}
      warnings:
        '[]': string
resolve mcp list: *resolve-mcp-add
resolve mcp remove:
  removed:
    '[]': string
resolve eval:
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
      median_model_calls: number
      usage: *cost
      seconds: number
      median_seconds: number
  comparison: 'null'
  trials:
    '[]':
      task: string
      configuration: string
      fingerprint: string
      status: string
      reason: string
      run_id: string
      verdict: string
      proof: string
      usage: *cost
      seconds: number
      inputs:
        repository: string
        hidden_tests: string
        image: 'null'
resolve init:
  path: string
  written: boolean
  image: string
  setup: {}
  guards: {}
  projects: {}
  skipped: {}
resolve trust:
  repo: string
  trusted: boolean
  settings:
    limits:
      processes: integer
  keys: {}
  mcp_json: 'null'
resolve hook install:
  installed: boolean
  files:
    '[]':
      agent: string
      path: string
      changed: boolean
resolve models:
  provider: string
  models:
    '[]': string
  fetched: string
  stale: 'null'
resolve doctor:
  ok: boolean
  checks:
    '[]':
      name: string
      state: string
      detail: string
      remedy: string
resolve images list:
  default: string
  images:
    '[]':
      recipe: string
      name: string
      built: boolean
      size_bytes: integer
  toolchains:
    '[]':
      name: string
      package: string
      version: string
      specifier: string
      size_bytes: integer
      source: string
resolve images build:
  recipe: string
  name: string
resolve clean:
  containers: {}
  images: {}
  folders:
    '[]': string
  freed_bytes: integer
  kept: {}
  dry_run: boolean
  unswept: 'null'
  toolchains: {}
