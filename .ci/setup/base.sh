from_debian gcc gcc libc6-dev
from_debian npm nodejs npm
from_debian chromium chromium fonts-dejavu-core
from_debian xmllint libxml2-utils
from_debian shellcheck shellcheck
from_go golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
from_npm lint eslint@10.17.0 @eslint/js@10.0.1 globals@17.15.1 typescript@7.1.2
