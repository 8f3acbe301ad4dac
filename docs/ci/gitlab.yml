# Include from .gitlab-ci.yml, add a pipeline schedule, and set CAMPAIGNS and PLAYTEST_IMAGE.
variables:
  CAMPAIGNS: playtests
  # An image built from the Dockerfile beside this file.
  PLAYTEST_IMAGE: $CI_REGISTRY_IMAGE/playtest

.playtest:
  image:
    name: $PLAYTEST_IMAGE
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"

# Every shard must read the same history, so it is taken from the cache once and handed on.
playtest-history:
  extends: .playtest
  needs: []
  cache:
    key: brewrun-history
    paths: [history]
    policy: pull
  script:
    - mkdir -p history
  artifacts:
    paths: [history]

playtest:
  extends: .playtest
  needs: [playtest-history]
  parallel: 4
  script:
    - brewrun "$CAMPAIGNS" --shard auto --history history --retries 1 --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]
    expire_in: 1 day

playtest-report:
  extends: .playtest
  needs: [playtest-history, playtest]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  cache:
    key: brewrun-history
    paths: [history]
    policy: push
    when: always
  script:
    - brewrun merge shards/* --history history
  artifacts:
    when: always
    paths: [brewrun-out]
    reports:
      junit: brewrun-out/junit.xml
