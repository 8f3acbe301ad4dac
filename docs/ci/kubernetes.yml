# Four shards as an Indexed Job, and a Job that merges them. Both use an image built
# from the Dockerfile beside this file, and a ReadWriteMany volume claim named playtest.
apiVersion: batch/v1
kind: Job
metadata:
  name: playtest
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A failed shard is a result: it is not retried, and the others go on.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 7200
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: brewrun
          image: playtest
          args:
            - playtests
            - --shard=auto/4
            - --retries=1
            - --workers=2
            - --history=/results/history
            - --out=/results/shards/$(SHARD)
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: BREWRUN_BATCH
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
          resources:
            requests: { cpu: "2", memory: 2Gi }
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim: { claimName: playtest }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: playtest-report
spec:
  # Resume it once the shards have ended.
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: brewrun
          image: playtest
          # Shards are removed once merged, so that none can stand in for a later night's.
          command: [sh, -c]
          args:
            - >-
              brewrun merge /results/shards/* --history /results/history --out /results/report;
              verdict=$?; rm -rf /results/shards; exit $verdict
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim: { claimName: playtest }
