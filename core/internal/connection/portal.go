package connection

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/spill"
)

// portal is a prepared statement's workspace and operators, kept from one run to the next.
type portal struct {
	*executor.Portal
	workspace *workspace
	plan      *plan.Statement
	builtFor  portalConditions
	inUse     bool
}

// portalConditions is all that operators take from their surroundings when they are built.
type portalConditions struct {
	worker  *worker
	space   *spill.Space
	catalog *database.Catalog
	session *session
	// renumberings is the database's count, since operators keep the numbers of keys and labels.
	renumberings int64
}

// A portal is closed after its run if it, or all of a connection's, hold more than these.
const mostPortalBytes, mostAllPortalsBytes = 256 << 10, 8 << 20

// portals is those that a connection has open.
type portals struct {
	mem    *ctx.Context
	owners []*prepared
	// They were last checked for this catalog and session.
	catalog *database.Catalog
	session *session
}

// workspaceFor returns a prepared query's portal's, or else the statement's own.
func (all *portals) workspaceFor(s *statement) *workspace {
	p := s.prepared
	if p == nil || p.isRemoved || s.tracer != nil || s.conn.session.settings.noPortalReuse || p.portal != nil && p.portal.inUse {
		return ownWorkspace(s)
	}
	if query, isQuery := p.parsed.(*ast.Query); !isQuery || query.Graph.NameFrom != nil {
		return ownWorkspace(s)
	}
	now := portalConditions{s.worker, s.Spill, s.txn.catalog, s.conn.session, s.conn.db.Renumberings}
	if p.portal != nil && (!p.IsCurrent(s.context()) || p.portal.plan != p.Plan || p.portal.builtFor != now) {
		all.close(p)
	}
	if p.portal == nil {
		p.portal = &portal{workspace: newWorkspace(all.mem, "portal "+strings.Clone(p.name)), builtFor: now}
		all.owners = append(all.owners, p)
	}
	p.portal.inUse = true
	return p.portal.workspace
}

// openPortal returns the operators for a plan: those of the last run, if there are any.
func openPortal(s *statement, statement *plan.Statement) *executor.Portal {
	useOperatorsOf(s, s.workspace)
	if s.workspace == s.own {
		return openOperators(s, statement, s.context().Environment())
	}
	kept := s.prepared.portal
	s.RowScratch.ResetPeak()
	if kept.Portal == nil || kept.plan != statement {
		kept.Portal, kept.plan = executor.Open(statement, s.Run, s.context().Environment()), statement
	}
	kept.DeferTo(&s.txn.join(s.Graph).deferred)
	return kept.Portal
}

// close leaves a portal that is in use to afterRun.
func (all *portals) close(p *prepared) {
	if p.portal != nil && !p.portal.inUse {
		p.portal.workspace.mem.Delete()
		p.portal = nil
		all.owners = slices.DeleteFunc(all.owners, func(other *prepared) bool { return other == p })
	}
}

// afterRun follows a statement. Its own portal stays only if it ran cleanly and is small.
func (all *portals) afterRun(s *statement) {
	if w := s.portalWorkspace(); w != nil {
		w.values.Rewind(ctx.Mark{})
		s.prepared.portal.inUse = false
		if s.failure != nil || s.prepared.isRemoved || s.memory.SpilledBytes > 0 ||
			w.mem.TreeBytes() > mostPortalBytes || all.mem.TreeBytes() > mostAllPortalsBytes {
			all.close(s.prepared)
		}
	}
	catalog, session := s.conn.db.Catalog, s.conn.session
	if s.conn.open != nil {
		catalog = s.conn.open.catalog
	}
	if all.catalog != catalog || all.session != session {
		all.catalog, all.session = catalog, session
		for _, p := range slices.Clone(all.owners) {
			if p.portal.builtFor.catalog != catalog || p.portal.builtFor.session != session {
				all.close(p)
			}
		}
	}
}
