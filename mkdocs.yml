site_name: Duelhall
site_description: A server for turn-based games between people and bots

theme:
  name: material
  font: false # The default fonts come from another host.
  icon:
    logo: material/chess-rook
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to the dark theme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to the light theme }
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.sections
    - navigation.tabs
    - search.highlight

extra_css: [site.css]
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__/
watch: [CHANGELOG.md, clients/python]

plugins:
  - search:
      # Splits turn.budget and /api/v1/matches into words, but keeps after_match whole.
      separator: '[\s\-.,:/()=]+'
  - mkdocstrings:
      handlers:
        python:
          paths: [clients/python, protocol]
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            preload_modules: [duelhall_protocol]
            separate_signature: true
            show_if_no_docstring: true
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            filters: ["!^_"]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - Home:
      - README.md
      - installation.md
      - glossary.md
      - changelog.md
  - Players:
      - players/README.md
      - Tutorial:
          - players/tutorial.md
      - How-to guides:
          - players/matches.md
          - players/review.md
          - players/decks.md
          - players/bots.md
          - players/terminal.md
          - players/account.md
      - Reference:
          - players/controls.md
          - players/token-battle.md
          - players/arcomage.md
          - players/checkers.md
          - players/tic-tac-toe.md
          - players/openspiel.md
          - players/rock-paper-scissors.md
          - players/goofspiel.md
  - Bot authors:
      - bot-authors/README.md
      - Tutorial:
          - bot-authors/tutorial.md
          - bot-authors/policy-tutorial.md
      - How-to guides:
          - bot-authors/bots.md
          - bot-authors/other-languages.md
          - bot-authors/running.md
          - bot-authors/hosting.md
          - bot-authors/debugging.md
          - bot-authors/duels.md
          - bot-authors/reviews.md
          - bot-authors/analysis.md
          - bot-authors/training.md
          - bot-authors/learned.md
          - bot-authors/datasets.md
          - bot-authors/pettingzoo.md
      - Reference:
          - bot-authors/sdk.md
          - bot-authors/packages.md
          - bot-authors/commands.md
          - bot-authors/built-in-bots.md
          - bot-authors/rule-language.md
          - bot-authors/rule-facts.md
          - bot-authors/training-methods.md
          - bot-authors/protocol.md
          - bot-authors/http-api.md
          - bot-authors/runner-api.md
          - bot-authors/game-formats.md
          - bot-authors/file-formats.md
  - Operators:
      - operators/README.md
      - Tutorial:
          - operators/tutorial.md
      - How-to guides for contests:
          - operators/contest.md
          - operators/arena.md
          - operators/ladders.md
          - operators/tournaments.md
          - operators/rosters.md
          - operators/administration.md
          - operators/card-pools.md
          - operators/history.md
      - How-to guides for deployment:
          - operators/runners.md
          - operators/tls.md
          - operators/docker.md
          - operators/postgresql.md
          - operators/backups.md
          - operators/monitoring.md
          - operators/bench.md
          - operators/scaling.md
      - Reference:
          - operators/server.md
          - operators/limits.md
          - operators/sandbox.md
          - operators/ratings.md
          - operators/database.md
          - operators/failures.md
          - operators/capacity.md
          - operators/audit.md
  - Game designers:
      - game-designers/README.md
      - Tutorial:
          - game-designers/tutorial.md
      - How-to guides:
          - game-designers/balance.md
          - game-designers/tune.md
          - game-designers/deck-generators.md
          - game-designers/prices.md
          - game-designers/adding-a-game.md
          - game-designers/seats.md
          - game-designers/lessons.md
          - game-designers/soak.md
          - game-designers/lab-cluster.md
      - Reference:
          - game-designers/pool-files.md
          - game-designers/lab-runs.md
          - game-designers/game-api.md
  - Contributors:
      - contributors/README.md
      - Tutorial:
          - contributors/tutorial.md
      - How-to guides:
          - contributors/testing.md
          - contributors/add-a-request.md
          - contributors/change-a-rating-rule.md
          - contributors/add-a-migration.md
          - contributors/compiled-modules.md
          - contributors/documentation.md
          - contributors/releasing.md
      - Reference:
          - contributors/architecture.md
          - contributors/promises.md
          - contributors/faults.md
          - contributors/simulation.md
          - contributors/performance.md
          - contributors/shipped-numbers.md
