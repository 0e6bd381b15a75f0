// Package rules tests that indexes, constraints, policies, generated properties and
// triggers keep the engine's promises: level memory, and no damage from any failure.
package rules
