package tck

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/host/server"
)

// boltRoute sends a scenario's queries through Neo4j's driver and a server.
type boltRoute struct {
	server  *server.Server
	driver  neo4j.DriverWithContext
	session neo4j.SessionWithContext
}

// borrowed is an instance that outlives each of its databases.
type borrowed struct{ client.Transport }

func (borrowed) Close() error { return nil }

func (b *boltRoute) open(instance client.Transport) error {
	conn, err := client.Open(func(hostio.Host) (client.Transport, error) { return borrowed{instance}, nil }, client.Options{})
	if err != nil {
		return err
	}
	b.server, err = server.Start(server.Options{DB: (*core.DB)(conn), Bolt: "127.0.0.1:0", NoAuth: true})
	if err != nil {
		return err
	}
	b.driver, err = neo4j.NewDriverWithContext(b.server.BoltURL, neo4j.NoAuth())
	if err == nil {
		b.session = b.driver.NewSession(context.Background(), neo4j.SessionConfig{})
	}
	return err
}

func (b *boltRoute) close() error {
	if b.session == nil {
		return nil
	}
	defer func() { *b = boltRoute{} }()
	return errors.Join(b.session.Close(context.Background()), b.driver.Close(context.Background()), b.server.Close(), b.server.DB.Close())
}

func (b *boltRoute) query(text string, params map[string]any) (r result, err error) {
	ctx := context.Background()
	records, err := b.session.Run(ctx, text, params)
	if err == nil {
		r.columns, _ = records.Keys()
		for records.Next(ctx) {
			r.rows = append(r.rows, fromDriver(records.Record().Values).([]any))
		}
		_, err = records.Consume(ctx)
	}
	if failure, isFailure := errors.AsType[*neo4j.Neo4jError](err); isFailure {
		details := failure.GqlDiagnosticRecord
		r.failure, err = &wire.Error{Class: fmt.Sprint(details["ebb_class"]), Code: fmt.Sprint(details["ebb_code"]), Message: failure.Msg}, nil
	}
	return r, err
}

// fromDriver gives a value as readValue would.
//
//nolint:staticcheck // the TCK's notation has no element ids, and the numbers must be right too
func fromDriver(value any) any {
	properties := func(of map[string]any) map[string]any { return fromDriver(of).(map[string]any) }
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = fromDriver(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = fromDriver(v[key])
		}
	case neo4j.Node:
		return agtype.Vertex{ID: v.Id, Labels: v.Labels, Properties: properties(v.Props)}
	case neo4j.Relationship:
		return agtype.Edge{ID: v.Id, Type: v.Type, StartID: v.StartId, Properties: properties(v.Props)}
	case neo4j.Path:
		parts := []any{fromDriver(v.Nodes[0])}
		for i, edge := range v.Relationships {
			parts = append(parts, fromDriver(edge), fromDriver(v.Nodes[i+1]))
		}
		return pathOf(parts)
	case neo4j.Duration:
		return string(temporal.NewDuration(v.Months, v.Days, v.Seconds, int64(v.Nanos)).AppendText(nil))
	case neo4j.Date:
		return momentText(v.Time(), temporal.Date)
	case neo4j.LocalTime:
		return momentText(v.Time(), temporal.LocalTime)
	case neo4j.Time:
		return momentText(v.Time(), temporal.Time)
	case neo4j.LocalDateTime:
		return momentText(v.Time(), temporal.LocalDateTime)
	case time.Time:
		return momentText(v, temporal.DateTime)
	}
	return value
}

func momentText(t time.Time, kind temporal.Kind) string {
	_, offset := t.Zone()
	zone := temporal.Zone{Offset: int32(offset)}
	if name := t.Location().String(); kind == temporal.DateTime && name != "Offset" {
		zone = temporal.Zone{Name: name}
	}
	return string(temporal.FromEpoch(t.Unix(), int64(t.Nanosecond()), zone).As(kind).AppendText(nil))
}
