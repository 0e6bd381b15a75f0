package algorithm

import (
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

const nameOrNames = datum.TypeString | datum.TypeList

// typesOfNames gives each parameter and column its type. All the rest are integers.
var typesOfNames = [...]struct {
	datum.Type
	names string
}{
	{datum.TypeFloat, "score modularity localClusteringCoefficient averageClusteringCoefficient totalCost weight totalWeight " +
		"maxDistanceFromSource similarity density heapPercentageMin heapPercentageMax"},
	{datum.TypeBool, "didConverge exists failIfMissing"},
	{datum.TypeString, "graphName database databaseLocation memoryUsage requiredMemory treeView nodeQuery relationshipQuery " +
		"nodeProperty relationshipProperty relationshipType"},
	{datum.TypeList, "intermediateCommunityIds modularities nodeIds costs"},
	{datum.TypeMap, "configuration centralityDistribution componentDistribution communityDistribution similarityDistribution " +
		"degreeDistribution schema schemaWithOrientation mapView"},
	{datum.TypePath, "path"},
	{datum.TypeDateTime, "creationTime modificationTime"},
	{datum.TypeString | datum.TypeMap, "graph"},
	{nameOrNames, "nodeLabels relationshipTypes"},
	{nameOrNames | datum.TypeMap, "nodeProjection relationshipProjection nodeProperties"},
	{datum.TypeNumber | datum.TypeList, "propertyValue"},
}

// declare reads a list of names, of which those that end in a question mark are optional.
func declare(names string) (params []function.Param) {
	for _, name := range strings.Fields(names) {
		name, isOptional := strings.CutSuffix(name, "?")
		param := function.Param{Name: name, Type: datum.TypeInt, Optional: isOptional}
		if t, isListed := typeOfName()[name]; isListed {
			param.Type = t
		}
		params = append(params, param)
	}
	return params
}

var typeOfName = sync.OnceValue(func() map[string]datum.Type {
	types := map[string]datum.Type{}
	for _, group := range typesOfNames {
		for _, name := range strings.Fields(group.names) {
			types[name] = group.Type
		}
	}
	return types
})
