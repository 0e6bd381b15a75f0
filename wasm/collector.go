//go:build wasip1

package main

import _ "unsafe" // for go:linkname

// runtimeSettings is the runtime's table of GODEBUG settings, with the first two fields of each.
// If a version of Go renames the table or the setting, the module refuses to start.
//
//go:linkname runtimeSettings runtime.dbgvars
var runtimeSettings []*struct {
	name  string
	value *int32
}

// Our code is compiled without write barriers, so it would corrupt the heap if it ran while the
// collector marks. Provoking a collection would show the mode too, but is slow to start.
func init() {
	for _, setting := range runtimeSettings {
		if setting.name == "gcstoptheworld" && *setting.value != 0 {
			return
		}
	}
	panic("ebb.wasm needs a collector that stops the world: build it with `make module`, and do not set gcstoptheworld=0")
}
