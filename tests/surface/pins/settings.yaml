config:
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
  rules:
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
  limits:
    memory_mb: integer | default 4096
    cpus: number | default 4
    processes: integer | default 1024
    tmp_mb: integer | default 2048
  pull: '"missing" | "never" | default "missing"'
  hooks:
    '[]':
      command: string | null
      url: string | null
      'on':
        '[]': '"finished" | "waiting"'
      timeout: number | default 10
      secret_env: string | null
  toolchains:
    '[]': string
  providers:
    '{}':
      api: '"openai" | "openai-responses" | "anthropic" | null'
      base_url: string | null
      key_env: string | null
      priced_as: string | null
      context_window: integer | null
      effort: '"none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max" | null'
      headers:
        '{}': string
  mcp_servers:
    '{}':
      type: '"stdio" | "http" | "sse" | null'
      command: string | null
      args:
        '[]': string
      env:
        '{}': string
      cwd: string | null
      url: string | null
      headers:
        '{}': string
      roles:
        '[]': '"planner" | "solver" | "evaluator"'
      tools:
        '[]': string
        (or): 'null'
      start_timeout: number | default 30
      call_timeout: number | default 120
      enabled: boolean | default true
  prices:
    '{}':
      input: number
      output: number
      cache_read: number | null
      cache_write: number | null
      (required): input | output
  server:
    git_urls:
      '[]': string
    issue_hosts:
      '[]': string
    hosts:
      '[]': string
    allowed_models:
      '[]': string
      (or): 'null'
    daily_budget: number | null
    daily_budget_per_person: number | null
    max_runs_per_person: integer | null
    retention_days: number | null
    sign_in_proxy:
      header: string
      addresses:
        '[]': string
      everyone:
        scope: '"read" | "submit" | "approve" | "admin" | default "read"'
        repos:
          '[]': string
      people:
        '{}':
          scope: '"read" | "submit" | "approve" | "admin" | default "read"'
          repos:
            '[]': string
      (required): header
      (or): 'null'
evaluation task:
  id: string
  repo: string
  statement: string
  hidden_tests: string
  test_command: string
  fail_to_pass:
    '[]': string
  already_failing:
    '[]': string
  checks:
    '[]': string
  image: string | null
  commit: string | null
  (required): id | repo | statement | hidden_tests | test_command
action:
  job: text | default ''
  task: text | default ''
  base: text | default ''
  checks: text | default ''
  model: text | default ''
  options: text | default ''
  path: text | default '.'
  require-pass: text | default 'true'
  fail-on: text | default ''
  trigger: text | default '/resolve'
  token: text | default '${{ github.token }}'
action outputs:
  verdict: text
  proof: text
  exit-code: text
  run-id: text
  patch: text
  report: text
  junit: text
  sarif: text
  pull-request: text
  result: text
