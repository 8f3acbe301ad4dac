from_conda recipes actionlint=1.7.12 check-jsonschema=0.35.0
from_npm recipes dockerfile-utils@0.16.3 kubernetes-models@5.1.0 yaml@2.9.1
