package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// labelNames returns the distinct names in a label expression, if they are all
// joined by the same operation.
func labelNames(labels *ast.Labels, join ast.LabelOp) (names []string, plain bool) {
	if labels == nil {
		return nil, true
	}
	names, plain = appendLabelNames(nil, labels, join)
	return distinct(names), plain
}

func appendLabelNames(names []string, labels *ast.Labels, join ast.LabelOp) (_ []string, plain bool) {
	if labels.Op == ast.LabelName {
		return append(names, labels.Name), true
	}
	if labels.Op != join {
		return nil, false
	}
	for _, operand := range labels.Operands {
		if names, plain = appendLabelNames(names, operand, join); !plain {
			return nil, false
		}
	}
	return names, true
}

// givenLabels returns the labels that a write adds or removes: their names, or if any is dynamic, the list of them all.
func (b *binder) givenLabels(labels *ast.Labels) (names []string, list *plan.Expr) {
	if names, plain := labelNames(labels, ast.LabelAnd); plain {
		return names, nil
	}
	return nil, b.apply(&function.LabelList, labels.Offset, b.appendGivenLabels(nil, labels)...)
}

func (b *binder) appendGivenLabels(parts []*plan.Expr, labels *ast.Labels) []*plan.Expr {
	switch labels.Op {
	case ast.LabelName:
		return append(parts, b.literal(labels.Name, labels.Offset))
	case ast.LabelsAll:
		return append(parts, b.dynamicLabels(labels))
	case ast.LabelAnd:
		for _, operand := range labels.Operands {
			parts = b.appendGivenLabels(parts, operand)
		}
		return parts
	}
	panic(syntaxError("UnexpectedSyntax", labels.Offset, "%s takes plain labels, as in :A:B; |, !, %% and $any are only for finding", b.origin.Clause.Keyword))
}

func (b *binder) dynamicLabels(labels *ast.Labels) *plan.Expr {
	return require(b.expr(labels.Value), datum.TypeString|datum.TypeList, "a dynamic label or type")
}

var labelOps = [...]plan.Op{
	ast.LabelName: plan.HasLabel, ast.LabelWildcard: plan.HasAnyLabel,
	ast.LabelNot: plan.Not, ast.LabelAnd: plan.And, ast.LabelOr: plan.Or,
}

// labelTest tests entity, which must be cheap to repeat, against a label expression.
func (b *binder) labelTest(labels *ast.Labels, entity *plan.Expr) *plan.Expr {
	switch {
	case labels.Op == ast.LabelsAll:
		return b.apply(&function.HasAllLabels, labels.Offset, b.clone(entity), b.dynamicLabels(labels))
	case labels.Op == ast.LabelsAny:
		return b.apply(&function.HasSomeLabel, labels.Offset, b.clone(entity), b.dynamicLabels(labels))
	case len(labels.Operands) == 0:
		return b.hasLabel(labels.Name, labelOps[labels.Op], b.clone(entity), labels.Offset)
	}
	operands := make([]*plan.Expr, len(labels.Operands))
	for i, operand := range labels.Operands {
		operands[i] = b.labelTest(operand, entity)
	}
	return b.node(labelOps[labels.Op], datum.TypeBool, labels.Offset, operands...)
}

func (b *binder) hasLabel(name string, op plan.Op, entity *plan.Expr, offset int) *plan.Expr {
	test := b.node(op, datum.TypeBool, offset, entity)
	test.Name = name
	return test
}

func (b *binder) labelExpr(written *ast.LabelTest) *plan.Expr {
	entity := require(b.expr(written.Entity), datum.TypeEntity, "a label test")
	shared := b.share(entity)
	return b.let(shared, entity, b.labelTest(written.Labels, shared))
}
