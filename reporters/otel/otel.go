// Package otel sends a run to an OpenTelemetry collector, as a span for the run, each attempt and each step.
package otel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/brewrun/brewrun/reporters"
)

const (
	flushTimeout = 5 * time.Second
	// A step never waits for the collector: spans past this backlog are dropped.
	backlog = 1 << 16
)

// Sink turns events into spans.
type Sink struct {
	provider *sdk.TracerProvider
	client   *client
	tracer   trace.Tracer
	warn     func(error)

	mu      sync.Mutex
	planned map[string]*reporters.Scenario
	// run and attempts hold the open spans, the latter by scenario.
	run      context.Context
	attempts map[string]context.Context
}

// New sends spans over OTLP/HTTP, as the standard OTEL_* variables say, below any
// TRACEPARENT. Trouble with the collector goes to warn, and never into the verdict.
func New(ctx context.Context, warn func(error)) (*Sink, error) {
	client, err := newClient()
	if err != nil {
		return nil, err
	}
	exporter, err := otlptrace.New(ctx, client)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", reporters.Generator)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	provider := sdk.NewTracerProvider(sdk.WithResource(service), sdk.WithBatcher(exporter, sdk.WithMaxQueueSize(backlog)))
	parent := propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{"traceparent": os.Getenv("TRACEPARENT")})
	return &Sink{
		provider: provider, client: client, tracer: provider.Tracer(reporters.Generator), warn: warn,
		planned: map[string]*reporters.Scenario{}, run: parent, attempts: map[string]context.Context{},
	}, nil
}

// Emit implements reporters.Sink.
func (s *Sink) Emit(event reporters.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if event.Start != nil {
		for i, scenario := range event.Start.Scenarios {
			s.planned[scenario.ID] = &event.Start.Scenarios[i]
		}
	}
	switch {
	case event.Start != nil && !trace.SpanFromContext(s.run).IsRecording():
		s.run = s.start(s.run, event.Start.Name, event.Time,
			attribute.String("test.suite.name", event.Start.Name), attribute.String("brewrun.run", event.Run), attribute.String("brewrun.shard", event.Shard))
	case event.Type == reporters.AttemptStarted:
		scenario := cmp.Or(s.planned[event.Scenario], &reporters.Scenario{Name: event.Scenario})
		s.attempts[event.Scenario] = s.start(s.run, scenario.Title(), event.Time,
			attribute.String("test.case.name", scenario.Title()), attribute.String("brewrun.game", scenario.Game),
			attribute.String("brewrun.engine", scenario.Engine), attribute.Int("brewrun.attempt", event.Attempt))
	case event.Type == reporters.StepFinished && s.attempts[event.Scenario] != nil:
		step := event.Step
		began := event.Time.Add(-time.Duration(step.DurationMS * float64(time.Millisecond)))
		end(s.start(s.attempts[event.Scenario], step.Step, began,
			attribute.String("brewrun.step", step.Summary), attribute.String("brewrun.location", step.Location)), event.Time, step.Status, step.Error)
	case event.Outcome != nil && s.attempts[event.Scenario] != nil:
		end(s.attempts[event.Scenario], event.Time, event.Outcome.Status, event.Outcome.Error)
		delete(s.attempts, event.Scenario)
	case event.End != nil:
		end(s.run, event.Time, event.End.Report.Status, nil)
	}
}

func (s *Sink) start(parent context.Context, name string, at time.Time, attributes ...attribute.KeyValue) context.Context {
	ctx, _ := s.tracer.Start(parent, name, trace.WithTimestamp(at), trace.WithAttributes(attributes...))
	return ctx
}

func end(ctx context.Context, at time.Time, status reporters.Status, failure *reporters.Error) {
	span := trace.SpanFromContext(ctx)
	span.SetAttributes(attribute.String("brewrun.status", string(status)))
	if failure != nil {
		span.SetAttributes(attribute.String("error.type", failure.Code))
		span.SetStatus(codes.Error, reporters.OneLine(reporters.Clip(failure.Message, 1000)))
	} else if status.Broken() {
		span.SetStatus(codes.Error, string(status))
	}
	span.End(trace.WithTimestamp(at))
}

// Close sends the remaining spans.
func (s *Sink) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	err := errors.Join(s.provider.ForceFlush(ctx), s.provider.Shutdown(ctx))
	if err = *cmp.Or(s.client.failure.Load(), &err); err != nil {
		s.warn(fmt.Errorf("cannot send spans: %w", err))
	}
	return nil
}
