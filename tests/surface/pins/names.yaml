exit codes:
  pass: exits 0
  answered: exits 0
  unverified: exits 1
  partial: exits 1
  fail: exits 1
  blocked: exits 3
  waiting: exits 3
  cancelled: exits 130
variables:
  RESOLVE_CARGO_MIRROR: text
  RESOLVE_CARGO_REGISTRIES: text
  RESOLVE_DATABASE_URL: text
  RESOLVE_EVENT: text
  RESOLVE_GIT_URLS: text
  RESOLVE_HOME: text
  RESOLVE_HOSTS: text
  RESOLVE_ISSUE_HOSTS: text
  RESOLVE_MODEL: text
  RESOLVE_MOUNT: text
  RESOLVE_NPM_SCOPES: text
  RESOLVE_PATCH: text
  RESOLVE_PULL: text
  RESOLVE_REPO: text
  RESOLVE_RUN_ID: text
  RESOLVE_SERVER: text
  RESOLVE_SETUP_SCOPE: text
  RESOLVE_SKILLS_DIR: text
  RESOLVE_STATUS: text
  RESOLVE_TEXT: text
  RESOLVE_TOKEN: text
  RESOLVE_VERDICT: text
providers:
  anthropic: ANTHROPIC_API_KEY | ANTHROPIC_BASE_URL
  openai: OPENAI_API_KEY | OPENAI_BASE_URL
  openai-responses: OPENAI_API_KEY | OPENAI_BASE_URL
  gemini: GEMINI_API_KEY
  deepseek: DEEPSEEK_API_KEY
  openrouter: OPENROUTER_API_KEY
  azure: AZURE_OPENAI_API_KEY | AZURE_OPENAI_ENDPOINT
  foundry: ANTHROPIC_FOUNDRY_API_KEY | ANTHROPIC_FOUNDRY_BASE_URL
  ollama: no key
  llamacpp: no key
  vllm: no key
