// Package serve puts the playground's files on a local address.
package serve

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strings"
)

// contentTypes does not trust the system's table: browsers refuse a module or script
// of the wrong type, and some Windows machines call .js plain text.
var contentTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".map":  "application/json",
	".mjs":  "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
	".wasm": "application/wasm",
}

// Handler serves the files of page, and lists no folder.
func Handler(page fs.FS) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		if info, err := fs.Stat(page, name); err != nil || info.IsDir() || strings.HasPrefix(path.Base(name), ".") {
			http.NotFound(w, r)
			return
		}
		if known, ok := contentTypes[path.Ext(name)]; ok {
			w.Header().Set("Content-Type", known)
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache") // the next build serves other bytes at this address
		http.ServeFileFS(w, r, page, name)
	})
	return routes
}

// URL is where a browser on this machine finds the listener.
func URL(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", tcp.Port)
	}
	return "http://" + address.String() + "/"
}
