// Package airroutes checks answers on a real graph: Kelvin R. Lawrence's air routes
// (Apache-2.0), version 1.0. It skips unless nodes.csv and edges.csv are in
// ../shared/data/air-routes, beside the checkout.
package airroutes
