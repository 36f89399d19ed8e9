# sitrep's deployments. There is no pull step: workers run the installed package.
# `sitrep up` deploys them. For a server of your own, run this in the workspace:
#   prefect --no-prompt deploy --all
name: sitrep
pull: []

build:
  - flows.deployments.locate_workspace:
      id: workspace

definitions:
  pool: &pool
    name: sitrep
    job_variables:
      # No working_dir: Prefect would import a flows.py from there in place of sitrep's.
      env:
        SITREP_HOME: "{{ workspace.home }}"
        PYTHONSAFEPATH: "1"
        DO_NOT_TRACK: "1"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
        PREFECT_CLIENT_MAX_RETRIES: "8" # a run waits about 8 minutes for a server that restarts
        PREFECT_FLOWS_HEARTBEAT_FREQUENCY: "30"
        PREFECT_LOGGING_EXTRA_LOGGERS: flows,tasks,warehouse,sitrep

# training.work_pool in sitrep.toml moves claims, train, evaluate, index and brief to another pool,
# such as a GPU host's.
deployments:
  - name: nightly
    entrypoint: flows.nightly.nightly
    work_pool: *pool
    schedules:
      - slug: every-night
        cron: "0 2 * * *"
        timezone: Asia/Seoul
    # One run at a time. Of several missed nights, one runs and the others are cancelled.
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW

  - name: manual
    entrypoint: flows.data.ingest
    work_pool: *pool

  - name: manual
    entrypoint: flows.data.split
    work_pool: *pool

  - name: manual
    entrypoint: flows.documents.index
    work_pool: *pool

  - name: manual
    entrypoint: flows.documents.claims
    work_pool: *pool

  - name: manual
    entrypoint: flows.models.train
    work_pool: *pool

  - name: manual
    entrypoint: flows.models.evaluate
    work_pool: *pool

  - name: manual
    entrypoint: flows.experiment.experiment
    work_pool: *pool

  - name: manual
    entrypoint: flows.data.write
    work_pool: *pool

  - name: manual
    entrypoint: flows.briefing.brief
    work_pool: *pool
