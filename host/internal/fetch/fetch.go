// Package fetch lets statements read URLs, from the hosts that a user has allowed and no others.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/executor/hostio"
)

const (
	mostBytes     = 4 << 30
	mostRedirects = 10
	longestWait   = 10 * time.Minute
)

// Files offers URLs beside the files of a folder.
type Files struct {
	hostio.Files
	// Hosts are names, each with its port unless that is the scheme's own.
	Hosts []string
}

// Open downloads a URL to a temporary file.
func (f Files) Open(name string) (hostio.File, error) {
	if !strings.Contains(name, "://") {
		return f.Files.Open(name)
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestWait)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, name, http.NoBody)
	if err != nil {
		return nil, errors.New("it is not a URL")
	}
	if err := f.allow(request, nil); err != nil {
		return nil, err
	}
	response, err := (&http.Client{CheckRedirect: f.allow}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return tempfile.Write(func(w io.Writer) error {
		n, err := io.Copy(w, io.LimitReader(response.Body, mostBytes+1))
		if n > mostBytes {
			return fmt.Errorf("it is larger than the limit of %d GB", mostBytes>>30)
		}
		return err
	})
}

func (f Files) allow(request *http.Request, earlier []*http.Request) error {
	scheme, host := request.URL.Scheme, request.URL.Host
	switch {
	case scheme != "http" && scheme != "https":
		return errors.New("statements read only files, and URLs of http and https")
	case len(earlier) > mostRedirects:
		return errors.New("it redirects too often")
	case slices.ContainsFunc(f.Hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) }):
		return nil
	case len(earlier) > 0:
		return fmt.Errorf("it redirects to another host; allow that too with --fetch %s", host)
	}
	return fmt.Errorf("statements read only files, unless you allow the host with --fetch %s", host)
}
