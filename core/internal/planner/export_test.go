package planner

var ApplyRewrites, PreparePaths = applyRewrites, preparePaths

func RewriteNames() (names []string) {
	for _, r := range rewrites {
		names = append(names, r.name)
	}
	return names
}
