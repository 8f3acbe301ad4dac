package otel

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

const defaultTimeout = 10 * time.Second

// client posts spans as OTLP/HTTP. The library's own client links gRPC, which costs every run a tenth of its memory.
type client struct {
	http     *http.Client
	endpoint string
	headers  http.Header
	// failure is the first upload that failed.
	failure atomic.Pointer[error]
}

// setting reads a standard variable, in its form for traces first.
func setting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func newClient() (*client, error) {
	base := cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"), "http://localhost:4318")
	c := &client{
		endpoint: cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), strings.TrimSuffix(base, "/")+"/v1/traces"),
		headers:  http.Header{"Content-Type": {"application/x-protobuf"}},
	}
	if address, err := url.Parse(c.endpoint); err != nil || !slices.Contains([]string{"http", "https"}, address.Scheme) {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be an http:// or https:// address")
	}
	if protocol := setting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q, and only http/protobuf is sent", protocol)
	}
	for header := range strings.FieldsFuncSeq(setting("HEADERS"), func(r rune) bool { return r == ',' }) {
		name, escaped, paired := strings.Cut(header, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !paired || err != nil {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must be NAME=VALUE pairs, URL-encoded, with commas between")
		}
		c.headers.Set(strings.TrimSpace(name), value)
	}
	milliseconds, _ := strconv.Atoi(setting("TIMEOUT"))
	secure, err := tlsConfig()
	c.http = &http.Client{
		Timeout:   cmp.Or(time.Duration(milliseconds)*time.Millisecond, defaultTimeout),
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: secure},
	}
	return c, err
}

func tlsConfig() (*tls.Config, error) {
	config := &tls.Config{}
	if file := setting("CERTIFICATE"); file != "" {
		authorities, _ := os.ReadFile(file)
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("cannot read a PEM certificate from %s", file)
		}
	}
	if file := setting("CLIENT_CERTIFICATE"); file != "" {
		pair, err := tls.LoadX509KeyPair(file, setting("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (c *client) Start(context.Context) error { return nil }

func (c *client) Stop(context.Context) error {
	c.http.CloseIdleConnections()
	return nil
}

// UploadTraces keeps a failure for the end of the run, since the library would only log it.
func (c *client) UploadTraces(ctx context.Context, spans []*traces.ResourceSpans) error {
	if err := c.post(ctx, spans); err != nil {
		c.failure.CompareAndSwap(nil, &err)
	}
	return nil
}

func (c *client) post(ctx context.Context, spans []*traces.ResourceSpans) error {
	// TracesData has the wire form of the collector's request.
	body, err := proto.Marshal(&traces.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = c.headers
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the collector answered %s", response.Status)
	}
	return nil
}
