# The team server. See docs/team.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/usr/bin/turnfold ./cmd/turnfold \
    && install -d -m 700 /volume/data \
    && install -d -m 1777 /out/tmp

FROM scratch
COPY --from=build /out/ /
# Sign-in calls its provider over HTTPS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /volume/ /
USER 65532:65532
ENV HOME=/data TURNFOLD_DATA=/data TURNFOLD_LISTEN=:7465 TURNFOLD_NO_OPEN=true
VOLUME /data
EXPOSE 7465
ENTRYPOINT ["/usr/bin/turnfold"]
