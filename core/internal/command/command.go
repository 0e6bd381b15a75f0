package command

import (
	"fmt"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// Command is a statement that has been matched with its handler.
type Command struct {
	// Writes is whether it needs the database to itself.
	Writes bool
	Run    func(*Context)
}

func reads[T any](handle func(*Context, T), parsed T) Command {
	return Command{Run: func(c *Context) { handle(c, parsed) }}
}

func writes[T any](handle func(*Context, T), parsed T) Command {
	return Command{Writes: true, Run: reads(handle, parsed).Run}
}

// defines is writes for what only the owner may do.
func defines[T any](handle func(*Context, T), parsed T) Command {
	return Command{Writes: true, Run: func(c *Context) {
		c.State().MustBeOwner()
		handle(c, parsed)
	}}
}

// For returns the command for a statement that is neither a query nor about the connection itself.
func For(parsed ast.Statement) Command {
	switch s := parsed.(type) {
	case *ast.ShowGraphs:
		return Command{Run: showGraphs}
	case *ast.ShowRoles:
		return Command{Run: showRoles}
	case *ast.ShowRules:
		return reads(showRules, s)
	case *ast.Transfer:
		if s.Export {
			return reads(export, s)
		}
		return writes(importFiles, s)
	case *ast.CreateGraph:
		return defines(createGraph, s)
	case *ast.DropGraph:
		return defines(func(c *Context, s *ast.DropGraph) { dropGraph(c, s, false) }, s)
	case *ast.CreateRole:
		return defines(createRole, s)
	case *ast.AlterRole:
		return defines(alterRole, s)
	case *ast.DropRole:
		return defines(dropRole, s)
	case *ast.CreateRule:
		return defines(func(c *Context, s *ast.CreateRule) {
			graphName, _ := GraphFor(c, s.Graph)
			createRule(c, graphName, s)
		}, s)
	case *ast.DropRule:
		return defines(dropRule, s)
	case *sqlast.CreatePropertyGraph:
		return defines(createPropertyGraph, s)
	case *sqlast.AlterPropertyGraph:
		return defines(alterPropertyGraph, s)
	case *sqlast.DropPropertyGraph:
		return defines(dropPropertyGraphs, s)
	case *sqlast.CreateTable, *sqlast.CreateView, *sqlast.AlterTable, *sqlast.CreateIndex, *sqlast.Drop, *sqlast.Grant, *sqlast.Sequence, *sqlast.Comment:
		return defines(changeTables, parsed)
	case *sqlast.Truncate: // which is a privilege
		return writes(changeTables, parsed)
	default:
		panic(fmt.Sprintf("command: no handler for %T", parsed))
	}
}

// Show returns the command for a SHOW whose word is not a setting's name, if there is one.
func Show(word string) (_ Command, exists bool) {
	switch word {
	case "tables":
		return Command{Run: showTables}, true
	case "grants", "privileges":
		return Command{Run: showGrants}, true
	default:
		return Command{}, false
	}
}

// IsReport tells a statement that only describes the database. Those are how a user finds out why nothing else runs.
func IsReport(parsed ast.Statement) bool {
	switch s := parsed.(type) {
	case *ast.ShowSetting, *ast.ShowGraphs, *ast.ShowRoles:
		return true
	case *ast.ShowRules:
		return s.Graph.NameFrom == nil
	case *ast.Query:
		if len(s.Branches) != 1 || len(s.Branches[0].Clauses) != 1 || s.Next != nil || s.Graph.NameFrom != nil {
			return false
		}
		if show := s.Show(); show != nil {
			return show.Names == nil && show.Rest.Where == nil && show.Rest.OrderBy == nil
		}
		call, isCall := s.Branches[0].Clauses[0].(*ast.CallProcedure)
		return isCall && call.Where == nil && (call.Name.Text == "ebb.schema" || call.Name.Text == "ebb.memory")
	default:
		return false
	}
}
