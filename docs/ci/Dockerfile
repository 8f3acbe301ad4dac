# brewrun, Chromium and your project. Build it from your project's root:
#   docker build --file Dockerfile --tag playtest .
FROM golang:1.26 AS build
ARG BREWRUN_VERSION=latest
RUN CGO_ENABLED=0 go install "github.com/brewrun/brewrun/cmd/brewrun@${BREWRUN_VERSION}"

FROM debian:13-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates chromium fonts-dejavu-core tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /go/bin/brewrun /usr/local/bin/brewrun
WORKDIR /project
COPY . .
# As root, Chromium runs without its own sandbox, which most containers cannot provide.
ENTRYPOINT ["tini", "--", "brewrun"]
