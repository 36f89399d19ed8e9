# sitrep's deployments. There is no pull step: workers run the installed package.
# Deploy from the workspace, with SITREP_HOME set to it: prefect --no-prompt deploy --all
name: sitrep
pull: []

definitions:
  pool: &pool
    name: sitrep
    job_variables:
      working_dir: "{{ $SITREP_HOME }}"
      env:
        SITREP_HOME: "{{ $SITREP_HOME }}"
        PYTHONSAFEPATH: "1"
        DO_NOT_TRACK: "1"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
        PREFECT_FLOWS_HEARTBEAT_FREQUENCY: "30"
        PREFECT_LOGGING_EXTRA_LOGGERS: flows,tasks,warehouse,sitrep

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

  # To train on a GPU host, put its pool's name here and in training.work_pool in sitrep.toml.
  - name: manual
    entrypoint: flows.models.train
    work_pool:
      <<: *pool
      name: sitrep

  - name: manual
    entrypoint: flows.models.evaluate
    work_pool: *pool

  - name: manual
    entrypoint: flows.data.write
    work_pool: *pool
