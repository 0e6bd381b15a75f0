package planner

var ApplyRewrites = applyRewrites

func RewriteNames() (names []string) {
	for _, r := range rewrites {
		names = append(names, r.name)
	}
	return names
}
