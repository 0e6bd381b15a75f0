package serve

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestHandlerServesFilesAlone(t *testing.T) {
	handler := Handler(fstest.MapFS{"index.html": {}, ".keep": {}, "assets/a.js": {}})
	for request, status := range map[[2]string]int{
		{"GET", "/"}:             http.StatusOK,
		{"HEAD", "/assets/a.js"}: http.StatusOK,
		{"GET", "/assets/"}:      http.StatusNotFound,
		{"GET", "/assets"}:       http.StatusNotFound,
		{"GET", "/.keep"}:        http.StatusNotFound,
		{"POST", "/"}:            http.StatusMethodNotAllowed,
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(request[0], request[1], nil))
		assert.Equal(t, status, response.Code, request)
	}
}
