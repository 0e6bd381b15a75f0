package servers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	clients, accounts, opening = 50, 20, 100

	// A transfer reads and then writes, so it keeps the total only if nothing comes between.
	readBalance  = "MATCH (a:Account {id: $1}) RETURN a.balance"
	writeBalance = "MATCH (a:Account {id: $1}) SET a.balance = $2"
	readTotal    = "MATCH (a:Account) RETURN sum(a.balance)"
)

// teller is a client of either protocol. ask returns the integer that its query gives, if it gives one.
type teller interface {
	ask(ctx context.Context, query string, args ...int64) (int64, error)
	transact(ctx context.Context, work func() error) error
	close()
}

func TestFiftyClients(t *testing.T) {
	for name, kinds := range map[string][]func(*fixture) teller{
		"bolt": {newBoltTeller}, "postgres": {newPostgresTeller}, "both": {newBoltTeller, newPostgresTeller},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runCrowd(t, kinds, time.Duration(harness.Size(2, 60))*time.Second)
		})
	}
}

func runCrowd(t *testing.T, kinds []func(*fixture) teller, length time.Duration) {
	f := serve(t, server.Options{IdleTimeout: 2 * patience}) // so that a cut which is not noticed hangs
	f.db.Query("UNWIND range(0, $n - 1) AS id CREATE (:Account {id: id, balance: $opening})", harness.Params{"n": accounts, "opening": opening})
	var cuts, transfers, reads atomic.Int64
	f.BoltURL, f.PostgresURL = cutting(t, f.BoltURL, &cuts), cutting(t, f.PostgresURL, &cuts)
	usage := func() (contexts, bytes int64) {
		row := f.db.Query("CALL ebb.memory() YIELD level, total_bytes WHERE level IS NOT NULL RETURN count(*), sum(total_bytes)").Rows[0]
		return row[0].(int64), row[1].(int64)
	}
	contextsBefore, bytesBefore := usage()

	ctx, cancel := context.WithTimeout(t.Context(), length+patience)
	defer cancel()
	var running sync.WaitGroup
	end := time.Now().Add(length)
	for i := range clients {
		running.Go(func() {
			random, c := rand.New(rand.NewPCG(uint64(i), 0)), kinds[i%len(kinds)](f)
			defer c.close()
			// A slow machine goes on until it has done enough to tell.
			for ctx.Err() == nil && (time.Now().Before(end) || transfers.Load() < 100 || cuts.Load() < 10) {
				var err error
				if random.IntN(2) == 0 {
					err = transfer(ctx, c, random)
					transfers.Add(count(err == nil))
				} else {
					var total int64
					total, err = c.ask(ctx, readTotal)
					assert.True(t, err != nil || total == accounts*opening, "a reader saw the total %d", total)
					reads.Add(count(err == nil))
				}
				_, fromNeo4j := errors.AsType[*neo4j.Neo4jError](err)
				_, fromPostgres := errors.AsType[*pgconn.PgError](err)
				assert.False(t, fromNeo4j || fromPostgres, "only a cut may fail a client, and not %v", err)
			}
		})
	}
	time.Sleep(length / 2)
	halfway := f.db.Query("RETURN 1").Memory.LinearBytes
	running.Wait()
	require.NoError(t, ctx.Err(), "something hung")
	linear := f.db.Query("RETURN 1").Memory.LinearBytes
	if harness.Size(0, 1) == 1 { // a short run is still warming up
		assert.LessOrEqual(t, linear, halfway+halfway/8)
	}
	t.Logf("linear memory was %d bytes halfway, and %d at the end", halfway, linear)
	require.NoError(t, f.Close())

	assert.Equal(t, int64(accounts*opening), f.db.Value(readTotal))
	assert.Positive(t, f.db.Value("MATCH (a:Account) WHERE a.balance <> 100 RETURN count(a)"))
	contexts, bytes := usage()
	assert.Equal(t, contextsBefore, contexts)
	assert.InDelta(t, bytesBefore, bytes, 64<<10)
	t.Logf("%d transfers, %d reads, %d cuts; contexts held %d bytes before and %d after", transfers.Load(), reads.Load(), cuts.Load(), bytesBefore, bytes)
}

// The contexts do not show what the server itself keeps.
func TestClientsLeaveNothingBehind(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	visit := func(n int) {
		for range n {
			bolt, postgres := loggedOn(f), startedUp(f)
			bolt.send(runMessage(many, "\xa0"))
			bolt.expect(success)
			postgres.exchange(simple("BEGIN READ ONLY; SELECT 1"))
			require.NoError(t, errors.Join(bolt.Close(), postgres.Close()))
		}
	}
	usage := func() (goroutines int, heap uint64) {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return runtime.NumGoroutine(), stats.HeapAlloc
	}
	visit(1)
	goroutinesBefore, heapBefore := usage()
	visit(200)
	assert.Eventually(t, func() bool {
		goroutines, heap := usage()
		return goroutines < goroutinesBefore+20 && heap < heapBefore+6<<20 // the sockets' buffers alone would be 13 MB
	}, patience, time.Second/2)
}

func count(happened bool) int64 {
	if happened {
		return 1
	}
	return 0
}

func transfer(ctx context.Context, c teller, random *rand.Rand) error {
	amount := random.Int64N(10)
	return c.transact(ctx, func() error {
		for _, change := range []int64{-amount, amount} {
			id := random.Int64N(accounts)
			balance, err := c.ask(ctx, readBalance, id)
			if err == nil {
				_, err = c.ask(ctx, writeBalance, id, balance+change)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// cutting stands between clients and a server, and cuts each socket once its client has sent a random number of bytes.
func cutting(t *testing.T, target string, cuts *atomic.Int64) string {
	address, err := url.Parse(target)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func(host string) {
		for random := rand.New(rand.NewPCG(1, 0)); ; {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go func(allowed int64) {
				defer near.Close()
				far, err := net.Dial("tcp", host)
				if err != nil {
					return
				}
				defer far.Close()
				go func() { _, _ = io.Copy(near, far) }()
				_, err = io.CopyN(far, near, allowed)
				cuts.Add(count(err == nil))
			}(random.Int64N(16 << 10))
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return address.String()
}

type boltTeller struct {
	driver neo4j.DriverWithContext
	tx     neo4j.ExplicitTransaction
}

func newBoltTeller(f *fixture) teller { return &boltTeller{driver: f.driver()} }

func (b *boltTeller) ask(ctx context.Context, query string, args ...int64) (_ int64, err error) {
	params := map[string]any{}
	for i, arg := range args {
		params[fmt.Sprint(i+1)] = arg
	}
	var result neo4j.ResultWithContext
	if b.tx != nil {
		result, err = b.tx.Run(ctx, query, params)
	} else {
		session := b.driver.NewSession(ctx, neo4j.SessionConfig{})
		defer session.Close(ctx)
		result, err = session.Run(ctx, query, params)
	}
	records, err := neo4j.CollectWithContext(ctx, result, err)
	if err != nil || len(records) == 0 {
		return 0, err
	}
	return records[0].Values[0].(int64), nil
}

func (b *boltTeller) transact(ctx context.Context, work func() error) (err error) {
	session := b.driver.NewSession(ctx, neo4j.SessionConfig{})
	defer session.Close(ctx)
	defer func() { b.tx = nil }()
	b.tx, err = session.BeginTransaction(ctx)
	if err == nil {
		err = work()
	}
	if err != nil {
		return err
	}
	return b.tx.Commit(ctx)
}

func (b *boltTeller) close() { _ = b.driver.Close(context.Background()) }

type postgresTeller struct {
	config *pgx.ConnConfig
	conn   *pgx.Conn // nil after a cut
}

func newPostgresTeller(f *fixture) teller { return &postgresTeller{config: f.config()} }

func (p *postgresTeller) ask(ctx context.Context, query string, args ...int64) (n int64, err error) {
	if p.conn == nil {
		p.conn, err = pgx.ConnectConfig(ctx, p.config)
		if err != nil {
			return 0, err
		}
	}
	var texts []any
	for _, arg := range args {
		texts = append(texts, fmt.Sprint(arg))
	}
	err = p.conn.QueryRow(ctx, query, texts...).Scan(&n)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil
	} else if err != nil {
		p.close()
	}
	return n, err
}

func (p *postgresTeller) transact(ctx context.Context, work func() error) error {
	_, err := p.ask(ctx, "BEGIN")
	if err == nil {
		err = work()
	}
	if err == nil {
		_, err = p.ask(ctx, "COMMIT")
	}
	return err
}

func (p *postgresTeller) close() {
	if p.conn != nil {
		_ = p.conn.Close(context.Background())
		p.conn = nil
	}
}
