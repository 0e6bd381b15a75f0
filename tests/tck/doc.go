// Package tck runs the openCypher TCK on the module. TCK_DIR names a checkout of
// it; `make tck` is the usual way in. `-only TEXT` runs the scenarios whose name has
// that text.
package tck
